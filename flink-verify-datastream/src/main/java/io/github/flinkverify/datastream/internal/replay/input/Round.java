package io.github.flinkverify.datastream.internal.replay.input;

import java.util.Set;

/**
 * One repeat of the test's input.
 *
 * @param number 0 for the test's own records
 * @param shiftMillis how far its times lie after theirs
 * @param moving the kinds of value that differ from theirs
 */
public record Round(long number, long shiftMillis, Set<Role> moving) {}
