package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.failure.FailureQueue;
import io.github.flinkverify.datastream.internal.failure.Restarts;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.submit.Snapshots;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.datastream.internal.time.ManualClock;
import io.github.flinkverify.spi.observation.Omission;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a job gets its input, and so when it can be failed. Either its sources do, or a
 * script.
 */
public interface JobDriver {
  /** Makes the driver of a job that is about to start. */
  interface Factory {
    JobDriver drive(
        SubmittedJob job, FailureQueue failures, Restarts restarts, Snapshots snapshots);

    /** The job's processing time, or null for the system's. */
    default @Nullable ManualClock clock() {
      return null;
    }
  }

  /** Called for each deployment before any of its tasks starts. */
  void deploying(Deployment deployment);

  /** Called once the job has been submitted. */
  default void started() {}

  /** Completes a checkpoint of the job when it is quiet, so that its sinks commit. */
  void commit() throws Exception;

  /**
   * Lets a job that the test is done with work off its input, and returns why it could not, if so.
   */
  Optional<String> finishInput() throws InterruptedException;

  /** Why no other order of arrival can be tried, if none can. */
  Optional<Omission> againstReordering();
}
