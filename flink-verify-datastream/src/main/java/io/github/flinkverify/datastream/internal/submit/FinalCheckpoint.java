package io.github.flinkverify.datastream.internal.submit;

import io.github.flinkverify.datastream.internal.probe.Deployment;

/**
 * Asks again for the checkpoint that ends a bounded job. Flink asks once, when all tasks have
 * reported the end of their data. A tiny job can get there before the job master has heard that it
 * runs, and would then wait out a whole checkpoint interval.
 */
final class FinalCheckpoint {
  private static final int TICKS_TO_WAIT = 25;

  private final SubmittedJob job;
  private int waited;

  FinalCheckpoint(SubmittedJob job) {
    this.job = job;
  }

  void tick() {
    Deployment deployment = job.current();
    boolean lingers =
        job.probe().plan().graph().isCheckpointingEnabled()
            && !job.probe().plan().isFed()
            && !deployment.inFlight().isStopped()
            && deployment.pacer().hasRunOut()
            && deployment.inFlight().isQuiet();
    waited = lingers ? waited + 1 : 0;
    if (waited == TICKS_TO_WAIT && job.cluster().flink().isRunning()) {
      // A refusal means that the job has ended by itself.
      job.cluster().flink().triggerCheckpoint(deployment.id());
    }
  }
}
