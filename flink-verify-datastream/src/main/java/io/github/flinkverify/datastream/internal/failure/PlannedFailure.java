package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.pace.InputPosition;
import io.github.flinkverify.spi.observation.Omission;

/** Something that is to happen to a job at a place in its input. */
public interface PlannedFailure {
  /** What the job goes on to do after a checkpoint, which the failure then takes back. */
  interface ReplayedWork {
    /** Does it, and returns how many records that took. */
    long run() throws Exception;
  }

  /** Where the sources stop for it. */
  InputPosition position();

  /** Whether it must come before any checkpoint. */
  default boolean isEarly() {
    return false;
  }

  /**
   * Carries it out on the quiet job.
   *
   * @param records how many records the job has had
   */
  void stage(long records, ReplayedWork replayed) throws Exception;

  /** Called when the job has ended, whether or not this came. */
  default void jobEnded() {}

  /** What is left out of which check if it never happens. */
  Omission missed(String reason);
}
