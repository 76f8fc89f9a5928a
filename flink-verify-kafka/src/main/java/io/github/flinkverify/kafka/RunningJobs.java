package io.github.flinkverify.kafka;

import java.util.Optional;

/** The jobs of a run, as far as waiting for their output needs them. */
interface RunningJobs {

  boolean anyIsRunning();

  /** Waits for quiet, and completes a checkpoint, which makes sinks flush and commit. */
  void settle() throws Exception;

  Optional<Throwable> failure();
}
