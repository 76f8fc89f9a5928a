package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.flink.CheckpointTiming;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.StagedCheckpoint;
import io.github.flinkverify.datastream.internal.probe.Watermarks;
import io.github.flinkverify.datastream.internal.submit.Snapshots;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.jspecify.annotations.Nullable;

/** Takes a job back to a checkpoint, in each of the ways in which that happens in production. */
public final class Restarts {
  private static final Set<CheckpointFailureReason> JOBS_OWN_REASONS =
      EnumSet.of(
          CheckpointFailureReason.CHECKPOINT_DECLINED,
          CheckpointFailureReason.CHECKPOINT_ASYNC_EXCEPTION,
          CheckpointFailureReason.TASK_FAILURE,
          CheckpointFailureReason.JOB_FAILOVER_REGION,
          CheckpointFailureReason.CHECKPOINT_COORDINATOR_SUSPEND,
          CheckpointFailureReason.TRIGGER_CHECKPOINT_FAILURE);

  private final SubmittedJob job;
  private final JobProbe probe;
  private final Snapshots snapshots;
  private final ClosingCode closing;
  private final UnsavedFields unsaved;
  private final ConnectorStateSizes sizes;
  private volatile long recordsBefore;

  /** How a deployment ends. */
  public enum Ending {
    /** A task throws. All code is closed, and Flink restarts the job in place. */
    TASK_FAILURE,
    /** The process dies. The user's code is not closed, and a new job takes over. */
    DEATH,
    /** The job is stopped. All code is closed, and a new job takes over. */
    STOP
  }

  /** Where a job can go on from. With no {@code checkpoint}, that is its start. */
  public record RestorePoint(@Nullable String checkpoint, Watermarks watermarks, long records) {
    static final RestorePoint START = new RestorePoint(null, Watermarks.NONE, 0);
  }

  /**
   * Prepares a job that has not started. Only one that {@code replays} may write a record twice.
   */
  public Restarts(SubmittedJob job, Snapshots snapshots, boolean replays) {
    this.job = job;
    this.probe = job.probe();
    this.snapshots = snapshots;
    unsaved = new UnsavedFields(probe);
    closing = new ClosingCode(probe.plan(), replays);
    probe.listen(closing);
    probe.listen(new CarriedCounters());
    sizes = new ConnectorStateSizes(probe, this::recordsBefore);
    probe.listen(sizes);
    probe.listen(unsaved);
  }

  /** How many records of the input the earlier deployments have read for good. */
  public long recordsBefore() {
    return recordsBefore;
  }

  /** Reports what the checkpoints and restores have shown, once the job has ended. */
  public void report() {
    unsaved.report();
    sizes.report(job.finished());
  }

  /** Whether an instance was left unclosed, as in a process that died. */
  public boolean wasAbandoned(OperatorProbe instance) {
    return closing.wasAbandoned(instance);
  }

  /**
   * Takes a checkpoint of the quiet job to go back to, or returns null if the job ends first.
   *
   * @param last whether the job does nothing more before it fails
   */
  public @Nullable RestorePoint checkpoint(boolean notified, boolean last) throws Exception {
    Deployment deployment = job.current();
    Watermarks watermarks = Watermarks.of(deployment);
    probe.collectedOutputs().values().forEach(CollectedOutput::withhold);
    deployment.stage(
        new StagedCheckpoint(
            notified ? StagedCheckpoint.Kind.LAST : StagedCheckpoint.Kind.LAST_UNNOTIFIED,
            last && !notified));
    // An unaligned checkpoint makes a rescaled task replace its inputs, and our taps with them.
    boolean aligned = notified && CheckpointTiming.isUnaligned(probe.plan().graph());
    String path = aligned ? snapshots.savepoint(SavepointFormatType.NATIVE) : take();
    if (path == null || !(notified ? snapshots.notifyComplete(path) : job.awaitQuiet())) {
      return null;
    }
    // What the notification set off is part of what the test has been shown.
    probe
        .collectedOutputs()
        .values()
        .forEach(notified ? CollectedOutput::commitAll : CollectedOutput::commitLatest);
    long records = recordsBefore + deployment.pacer().emitted();
    if (!deployment.layout().isRescaled()) {
      sizes.checkpointed(() -> snapshots.metadata(Snapshots.folder(path)), records);
    }
    return new RestorePoint(path, watermarks, records);
  }

  /** Begins a checkpoint of the quiet job and aborts it, and returns whether that happened. */
  boolean abortCheckpoint(boolean halfWay) throws Exception {
    Deployment deployment = job.current();
    deployment.stage(
        new StagedCheckpoint(
            halfWay ? StagedCheckpoint.Kind.ABORTED_HALF_WAY : StagedCheckpoint.Kind.ABORTED,
            false));
    try {
      take();
      return false;
    } catch (ExecutionException e) {
      if (!snapshots
          .reason(e)
          .equals(
              Optional.of(CheckpointFailureReason.CHECKPOINT_DECLINED_ON_CANCELLATION_BARRIER))) {
        throw e;
      }
      return job.awaitQuiet();
    } finally {
      deployment.stage(StagedCheckpoint.ORDINARY);
    }
  }

  /** Ends the current deployment, and has the job go on from a restore point. */
  public void restart(Ending ending, RestorePoint point, Layout layout) throws Exception {
    String checkpoint = point.checkpoint();
    job.current().takeBack();
    restart(ending, point, layout, checkpoint == null ? null : snapshots.resuming(checkpoint));
  }

  /** The same, from a stored state that stands for all that the job has done so far. */
  public void restart(
      Ending ending, RestorePoint point, Layout layout, @Nullable SavepointRestoreSettings from)
      throws Exception {
    if (job.current().inFlight().isStopped()) {
      return;
    }
    closing.expect(ending);
    recordsBefore = point.records();
    if (ending == Ending.TASK_FAILURE) {
      probe.forgetTimers();
      job.failTasks(point.watermarks());
    } else {
      job.kill();
      probe.forgetTimers();
      job.deploy(layout, point.watermarks(), from);
    }
  }

  /**
   * Has sinks write what they hold, since one that does so in the background shows duplicates only
   * by chance.
   */
  void flushSinks() throws InterruptedException {
    Deployment deployment = job.current();
    List<CompletableFuture<?>> flushed = new ArrayList<>();
    for (Node node : probe.plan().sinks()) {
      for (OperatorProbe instance : deployment.instances(node)) {
        if (Operators.userCode(instance.operator()) instanceof SinkWriter<?> writer) {
          flushed.add(
              instance
                  .task()
                  .ask(() -> {
                    writer.flush(false);
                    return writer;
                  }));
        }
      }
    }
    deployment.inFlight().await(() -> flushed.stream().allMatch(Future::isDone));
  }

  // A snapshot that the job's own code spoils would fail it in production too.
  private @Nullable String take() throws Exception {
    try {
      return snapshots.checkpoint();
    } catch (ExecutionException e) {
      boolean jobsOwn = snapshots.reason(e).filter(JOBS_OWN_REASONS::contains).isPresent();
      throw jobsOwn
          ? new JobExecutionException(job.current().id(), "A checkpoint failed.", e.getCause())
          : e;
    }
  }
}
