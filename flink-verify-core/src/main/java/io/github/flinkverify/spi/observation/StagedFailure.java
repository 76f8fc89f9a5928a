package io.github.flinkverify.spi.observation;

import org.jspecify.annotations.Nullable;

/**
 * Where in its input a job met a failure. Positions count the records read.
 *
 * @param operator empty, since it concerns the whole job
 * @param what such as "an aborted checkpoint"
 * @param input the length of the whole input
 * @param resumedFrom the position that the job went back to, or null if it did not restart
 */
public record StagedFailure(
    String operator, String what, long input, long position, @Nullable Long resumedFrom)
    implements Evidence {}
