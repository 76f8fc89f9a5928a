package io.github.flinkverify.datastream.internal.script;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.failure.FailureQueue;
import io.github.flinkverify.datastream.internal.failure.PlannedFailure;
import io.github.flinkverify.datastream.internal.failure.Restarts;
import io.github.flinkverify.datastream.internal.failure.RestoreLimits;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.run.JobDriver;
import io.github.flinkverify.datastream.internal.submit.Snapshots;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.ScriptedCheckpoint;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Drives a job whose input comes from a script's steps. Its failures come between them. */
final class ScriptDriver implements JobDriver {
  private final SubmittedJob job;
  private final FailureQueue failures;
  private final Restarts restarts;
  private final Snapshots snapshots;
  private boolean restoredByCondition;
  private boolean checkpointedUnasked;
  private @Nullable String unrestored;

  ScriptDriver(SubmittedJob job, FailureQueue failures, Restarts restarts, Snapshots snapshots) {
    this.job = job;
    this.failures = failures;
    this.restarts = restarts;
    this.snapshots = snapshots;
  }

  SubmittedJob job() {
    return job;
  }

  @Override
  public void deploying(Deployment deployment) {
    PlannedFailure next = failures.next();
    if (next != null && next.isEarly()) {
      job.probe().collectedOutputs().values().forEach(CollectedOutput::withhold);
    }
    // A source of the job's own must not end before the script does, or no checkpoint could follow.
    deployment.pacer().cutAt(null, true);
  }

  @Override
  public void commit() throws Exception {
    if (job.awaitQuiet()) {
      snapshots.checkpoint();
    }
  }

  @Override
  public Optional<String> finishInput() {
    return Optional.empty();
  }

  @Override
  public Optional<Omission> againstReordering() {
    return Optional.of(
        Omission.inapplicable(Check.ORDERING, "the script fixes the order of arrival"));
  }

  /** How many records come before the next planned failure, or MAX_VALUE. */
  long nextFailureAt() {
    PlannedFailure next = failures.next();
    return next == null ? Long.MAX_VALUE : next.isEarly() ? 0 : next.position().records();
  }

  /**
   * Carries out the next planned failure on the quiet job, and returns whether the job was
   * restarted.
   */
  boolean failNext(long sent, PlannedFailure.ReplayedWork replayed) throws InterruptedException {
    Deployment before = job.current();
    failures.stageNext(sent, replayed);
    boolean restarted = !before.equals(job.current());
    restoredByCondition |= restarted;
    // Even an aborted checkpoint flushes.
    checkpointedUnasked = true;
    return restarted;
  }

  void readUnrestored(String what) {
    if (restoredByCondition) {
      unrestored = what;
    }
  }

  /**
   * For a test that has failed: says so if a planned failure may rightly have changed what it saw.
   */
  void excuseFailure() {
    Observation observed = job.probe().request().observed();
    if (unrestored != null) {
      excuse("the test reads " + unrestored + ", which a restore starts afresh");
    } else if (checkpointedUnasked
        && job.failure() == null
        && observed != null
        && !observed.evidence(ScriptedCheckpoint.class).isEmpty()) {
      excuse(
          "the script says when to checkpoint, and fails after a checkpoint that it did not ask for");
    }
  }

  private void excuse(String reason) {
    RestoreLimits.noRestore(Omission.Cause.UNSUPPORTED, reason).forEach(job.probe()::report);
  }

  /**
   * Takes a checkpoint, kills the quiet job, and restores it, at a job-wide parallelism if one is
   * given.
   */
  void crashAndRestore(OptionalInt parallelism) throws Exception {
    Layout layout =
        parallelism.isPresent() ? rescaled(parallelism.getAsInt()) : job.current().layout();
    job.probe().report(new Evidence.Checkpointed(job.probe().plan().graph().getName()));
    Restarts.RestorePoint point = restarts.checkpoint(true, true);
    if (point != null) {
      restarts.restart(Restarts.Ending.DEATH, point, layout);
    }
  }

  /** Completes a checkpoint of the quiet job, and waits until every task has acted on it. */
  void checkpoint() throws Exception {
    job.probe().report(new Evidence.Checkpointed(job.probe().plan().graph().getName()));
    job.probe().report(new ScriptedCheckpoint(job.probe().plan().graph().getName()));
    checkpointedUnasked = false;
    String path = snapshots.checkpoint();
    if (path != null) {
      snapshots.notifyComplete(path);
    }
  }

  private Layout rescaled(int parallelism) {
    JobPlan plan = job.probe().plan();
    Layout layout = Layout.rescaled(plan, parallelism, node -> false);
    List<Node> heldBack = layout.heldBack();
    if (parallelism != plan.parallelism() && (!layout.isRescaled() || !heldBack.isEmpty())) {
      throw new IllegalArgumentException(
          "The job cannot be restored at parallelism "
              + parallelism
              + ": "
              + (heldBack.isEmpty()
                  ? "each of its operators has a parallelism of its own, or is chained to an input, which keeps its partitions."
                  : "\""
                      + heldBack.get(0).label()
                      + "\" is tied by a forward edge or by its maximum parallelism."));
    }
    if (layout.slots() > job.freeSlots()) {
      throw new SetupException(
          "At that parallelism the job needs "
              + Words.count(layout.slots(), "slot")
              + ", and has "
              + job.freeSlots()
              + ". "
              + job.cluster().slotAdvice());
    }
    return layout;
  }
}
