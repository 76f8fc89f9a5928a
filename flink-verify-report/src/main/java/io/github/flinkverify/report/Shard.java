package io.github.flinkverify.report;

/**
 * One part of a run that was split across machines.
 *
 * @param index from 1 to {@code count}
 * @param suite a digest of what was split. It is the same in all shards of one run, and differs if
 *     the code or the selection of tests does.
 */
public record Shard(int index, int count, String suite) {}
