package io.github.flinkverify.datastream.internal.run;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.failure.FailureQueue;
import io.github.flinkverify.datastream.internal.failure.PlannedFailure;
import io.github.flinkverify.datastream.internal.failure.Restarts;
import io.github.flinkverify.datastream.internal.flink.CheckpointTiming;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.pace.InputPosition;
import io.github.flinkverify.datastream.internal.pace.SourcePacer;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.submit.Snapshots;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.spi.observation.Omission;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** Drives a job whose sources read by themselves. It stops them at each planned failure. */
final class SourceDriver implements JobDriver {
  private static final int REPLAYED_RECORDS = 25;
  private static final Duration QUIET_LIMIT = Duration.ofSeconds(10);
  private static final Duration REPLAY_SILENCE = Duration.ofMillis(500);
  private static final Duration SILENCE = Duration.ofMillis(100);

  private final SubmittedJob job;
  private final FailureQueue failures;
  private final Restarts restarts;
  private final Snapshots snapshots;
  private final boolean replays;
  private final long input;
  private final Optional<Duration> checkpointInterval;
  private final ReentrantLock staging = new ReentrantLock(true);

  SourceDriver(
      SubmittedJob job,
      FailureQueue failures,
      Restarts restarts,
      Snapshots snapshots,
      boolean replays,
      long input) {
    this.job = job;
    this.failures = failures;
    this.restarts = restarts;
    this.snapshots = snapshots;
    this.replays = replays;
    this.input = input;
    // A checkpoint at a time of Flink's choosing would decide which failure the job meets.
    checkpointInterval =
        failures.next() == null
            ? Optional.empty()
            : CheckpointTiming.takeOver(job.probe().plan().graph());
  }

  @Override
  public void deploying(Deployment deployment) {
    PlannedFailure next = failures.next();
    if (next != null && next.isEarly()) {
      job.probe().collectedOutputs().values().forEach(CollectedOutput::withhold);
      if (!replays) {
        deployment.withholdInput();
      }
    }
    // A restored job stands still until whoever restored it has looked at its state.
    deployment
        .pacer()
        .cutAt(next == null && !deployment.isRestored() ? null : new InputPosition(0), true);
    if (!deployment.isRestored()) {
      runToNextFailure(deployment);
    }
  }

  @Override
  public void started() {
    if (failures.next() != null) {
      Threads.daemon("flink-verify-failures", this::stageEachInTurn).start();
    }
  }

  @Override
  public void commit() throws Exception {
    if (job.probe().plan().isBatch()) {
      return;
    }
    staging.lockInterruptibly();
    try {
      while (!job.result().isDone() && job.awaitQuiet() && isDue(true)) {
        stageNext();
      }
      PlannedFailure next = failures.next();
      if (!job.result().isDone() && (next == null || !next.isEarly()) && job.awaitQuiet()) {
        checkpoint();
      }
    } finally {
      staging.unlock();
    }
  }

  @Override
  public Optional<String> finishInput() throws InterruptedException {
    staging.lockInterruptibly();
    try {
      PlannedFailure next = failures.next();
      failures.abandon();
      if (next != null && next.isEarly()) {
        return Optional.of("the test was done with the job before it had read any input");
      }
      runToNextFailure(job.current());
    } finally {
      staging.unlock();
    }
    return new RemainingInput(job, input).await();
  }

  @Override
  public Optional<Omission> againstReordering() {
    return job.finished()
        ? Optional.empty()
        : Optional.of(Omission.unsupported(Check.ORDERING, "the job's input does not end"));
  }

  private void stageEachInTurn() {
    Duration pause = checkpointInterval.orElse(SILENCE);
    try {
      for (long before = -1;
          !job.result().isDone() && (failures.next() != null || checkpointInterval.isPresent()); ) {
        Deployment deployment = job.current();
        boolean early =
            Optional.ofNullable(failures.next()).filter(PlannedFailure::isEarly).isPresent();
        deployment
            .inFlight()
            .await(() -> isDue(false), early && pause.compareTo(SILENCE) > 0 ? SILENCE : pause);
        staging.lock();
        try {
          if (job.current().inFlight().isStopped()) {
            return;
          }
          // The test may be waiting for output before it sends more.
          boolean silent =
              deployment.isOpen()
                  && before == deployment.pacer().emitted()
                  && !RemainingInput.isBusy(job);
          before = deployment.pacer().emitted();
          if (isDue(silent)) {
            stageNext();
            before = -1;
          } else if (checkpointInterval.isPresent()
              && !early
              && job.current().isOpen()
              && (silent || failures.next() == null)) {
            checkpoint();
          }
        } finally {
          staging.unlock();
        }
      }
    } catch (InterruptedException e) {
      job.abort();
    }
  }

  /**
   * Whether the next failure can come now. One that must precede a checkpoint comes as soon as that
   * is {@code wanted}.
   */
  private boolean isDue(boolean wanted) {
    PlannedFailure next = failures.next();
    SourcePacer pacer = job.current().pacer();
    return next != null && (pacer.isAtCut() || (wanted && next.isEarly() && pacer.emitted() > 0));
  }

  private void stageNext() throws InterruptedException {
    Deployment deployment = job.current();
    deployment.pacer().cutAt(new InputPosition(0), true);
    if (deployment
        .inFlight()
        .await(
            () -> deployment.pacer().isAtCut() && deployment.inFlight().isQuiet(), QUIET_LIMIT)) {
      boolean early = requireNonNull(failures.next()).isEarly();
      failures.stageNext(
          restarts.recordsBefore() + deployment.pacer().emitted(),
          early ? () -> 0 : this::letRecordsPass);
    } else if (!deployment.inFlight().isStopped()) {
      failures.giveUp("the job did not go quiet for a checkpoint");
    }
    runToNextFailure(job.current());
  }

  private void runToNextFailure(Deployment deployment) {
    PlannedFailure next = failures.next();
    InputPosition cut =
        next == null
            ? null
            : new InputPosition(
                next.position().records() - restarts.recordsBefore(), next.position().bySource());
    deployment.pacer().cutAt(cut, cut != null);
  }

  private long letRecordsPass() throws InterruptedException {
    Deployment deployment = job.current();
    SourcePacer pacer = deployment.pacer();
    long checkpointed = pacer.emitted();
    // The last record is left out, since a test's sink often takes it as the sign to write all.
    long left = input - 1 - restarts.recordsBefore() - checkpointed;
    pacer.cutAt(new InputPosition(checkpointed + Math.min(REPLAYED_RECORDS, left)), true);
    BooleanSupplier enough =
        () -> pacer.isAtCut() || (staging.hasQueuedThreads() && pacer.emitted() > checkpointed);
    while (!deployment.inFlight().await(enough, REPLAY_SILENCE)
        && !deployment.inFlight().isStopped()) {
      if (!RemainingInput.isBusy(job)) {
        break;
      }
    }
    boolean none = !pacer.isAtCut() && pacer.emitted() == checkpointed;
    pacer.cutAt(new InputPosition(0), true);
    if (!deployment.inFlight().awaitQuiet(QUIET_LIMIT) || none) {
      job.probe()
          .report(
              Omission.inconclusive(
                      Check.RECOVERY, "no record came between the checkpoint and the failure")
                  .of("with a replay"));
    }
    return pacer.emitted() - checkpointed;
  }

  private void checkpoint() throws InterruptedException {
    try {
      snapshots.checkpoint();
    } catch (ExecutionException e) {
      // As with Flink's own: a job that is finishing declines it, and one that spoils it fails by
      // itself.
    }
  }
}
