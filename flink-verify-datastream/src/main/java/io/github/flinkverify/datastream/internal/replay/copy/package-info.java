/**
 * Runs copies of a job's operators on Flink's test harness, on one thread and with a manual clock.
 */
@NullMarked
package io.github.flinkverify.datastream.internal.replay.copy;

import org.jspecify.annotations.NullMarked;
