package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.pace.InputPosition;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;

/** One crash of a run's condition. */
public final class StagedCrash implements PlannedFailure {
  private final SubmittedJob job;
  private final Restarts restarts;
  private final RestoreLimits limits;
  private final Condition.Crash crash;
  private final long input;

  /** A crash of a job that read {@code input} records in the observed run. */
  public StagedCrash(
      SubmittedJob job,
      Restarts restarts,
      RestoreLimits limits,
      Condition.Crash crash,
      long input) {
    this.job = job;
    this.restarts = restarts;
    this.limits = limits;
    this.crash = crash;
    this.input = input;
  }

  @Override
  public InputPosition position() {
    return new InputPosition(crash.records(input));
  }

  @Override
  public boolean isEarly() {
    return crash.kind().isEarly();
  }

  @Override
  public Omission missed(String reason) {
    return Omission.inconclusive(Check.RECOVERY, reason).of(crash.part());
  }

  @Override
  public void stage(long records, ReplayedWork replayed) throws Exception {
    switch (crash.kind()) {
      case ABORTED_CHECKPOINT -> {
        if (restarts.abortCheckpoint(limits.flushesBeforeItsLastTasks())) {
          applied(records, 0);
        }
      }
      case STOP -> stop(records);
      case EARLY_TASK_FAILURE, TASK_FAILURE ->
          fail(Restarts.Ending.TASK_FAILURE, records, replayed);
      case EARLY_DEATH, DEATH -> fail(Restarts.Ending.DEATH, records, replayed);
    }
  }

  private void fail(Restarts.Ending ending, long records, ReplayedWork replayed) throws Exception {
    Restarts.RestorePoint point =
        isEarly() ? Restarts.RestorePoint.START : restarts.checkpoint(false, !limits.replays());
    if (point == null) {
      return;
    }
    long more = 0;
    if (limits.replays()) {
      more = replayed.run();
      restarts.flushSinks();
    }
    applied(isEarly() ? records + more : records, isEarly() ? 0 : more);
    restarts.restart(ending, point, job.current().layout());
  }

  private void stop(long records) throws Exception {
    Layout layout =
        crash.rescale() == Condition.Rescale.SAME
            ? job.current().layout()
            : limits.rescaledNow(crash.rescale());
    if (crash.rescale() != Condition.Rescale.SAME && !layout.isRescaled()) {
      job.probe()
          .report(Omission.inapplicable(Check.RECOVERY, RestoreLimits.ALL_FIXED).of(crash.part()));
      return;
    }
    Restarts.RestorePoint point = restarts.checkpoint(true, true);
    if (point != null) {
      applied(records, 0);
      restarts.restart(Restarts.Ending.STOP, point, layout);
    }
  }

  private void applied(long records, long replayed) {
    String description =
        crash.describe(records, Math.max(records, input))
            + (replayed == 0 ? "" : ", with " + Words.count(replayed, "record") + " to replay");
    job.probe().report(new Evidence.Applied("", Check.RECOVERY.id(), crash.part(), description));
    job.probe().report(crash.staged(input, records, replayed));
  }
}
