package io.github.flinkverify.datastream.internal.run;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.pace.InputPosition;
import io.github.flinkverify.datastream.internal.pace.SourcePacer;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.JobObserver;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.TaskProbe;
import io.github.flinkverify.datastream.internal.probe.Watermarks;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Crashes a job where its run's condition says, and restores it. */
public final class Crashes {

  private static final int REPLAYED_RECORDS = 25;
  private static final Duration QUIET_LIMIT = Duration.ofSeconds(10);
  private static final Duration REPLAY_LIMIT = Duration.ofMillis(500);

  private final WatchedJob job;
  private final JobProbe probe;
  private final RunRequest request;
  private final int number;
  private final Deque<Planned> pending = new ConcurrentLinkedDeque<>();
  private final @Nullable StoredState baseline;
  private final ReentrantLock transition = new ReentrantLock(true);
  private @Nullable Path scratch;
  private @Nullable Thread thread;
  private volatile boolean abandoned;
  private long recordsBefore;
  private boolean holding;

  private record Planned(InputPosition cut, Condition.Rescale rescale) {}

  /** What happens between a checkpoint and the crash, and is taken back. */
  public interface ReplayedWork {
    void run() throws Exception;
  }

  Crashes(WatchedJob job, int number) {
    this.job = job;
    this.probe = job.probe();
    this.request = probe.request();
    this.number = number;
    Condition.Baseline stored = request.condition().baseline();
    long input = request.observedInput(number);
    boolean possible = input > 0 && Omissions.whyNoRestore(probe.plan()) == null;
    baseline =
        stored == null || !possible
            ? null
            : new StoredState(
                job, stored.folder().resolve(Integer.toString(number)), stored.storing());
    if (baseline != null) {
      baseline
          .cut(Condition.Baseline.records(input))
          .ifPresent(cut -> pending.add(new Planned(cut, Condition.Rescale.SAME)));
    } else if (possible) {
      request.condition().crashes().stream()
          .filter(
              crash ->
                  crash.kind() == Condition.Crash.Kind.DEATH
                      || crash.kind() == Condition.Crash.Kind.STOP)
          .filter(
              crash ->
                  crash.rescale() == Condition.Rescale.SAME
                      || Omissions.whyNoRescale(job, crash.rescale(), pinned()) == null)
          .forEach(
              crash ->
                  pending.add(
                      new Planned(new InputPosition(crash.records(input)), crash.rescale())));
    }
  }

  /** How many records of a script come before the next planned crash, or MAX_VALUE. */
  public long nextAt() {
    Planned next = pending.peek();
    return next == null ? Long.MAX_VALUE : next.cut().records();
  }

  /** Whether a crash may take back output that came after its checkpoint. */
  public boolean replays() {
    return baseline == null && (request.exactlyOnce() || Omissions.everySinkCommits(probe.plan()));
  }

  /** Carries out the next planned crash on the quiet job. Returns whether the job was restored. */
  public boolean crashNext(@Nullable ReplayedWork replayed) throws Exception {
    Planned next = requireNonNull(pending.peek());
    int parallelism = next.rescale().apply(probe.plan().parallelism());
    String savepoint = checkpoint();
    if (savepoint == null) {
      return false;
    }
    Deployment deployment = job.current();
    recordsBefore += deployment.pacer().emitted();
    pending.poll();
    probe.report(
        new Evidence.Applied(
            "",
            (baseline == null ? Check.RECOVERY : Check.UPGRADE).id(),
            next.rescale().phrase(),
            "a restore " + next.rescale().phrase()));
    if (baseline != null && baseline.isStoring()) {
      baseline.store(
          Checkpoints.folder(savepoint),
          probe.plan().isScripted() ? null : deployment.pacer().position());
      return false;
    }
    Layout layout =
        parallelism == probe.plan().parallelism() && probe.plan().isScripted()
            ? deployment.layout()
            : Layout.rescaled(
                probe.plan(), parallelism, pinned().or(node -> wouldStarve(node, parallelism)));
    if (baseline == null) {
      restore(savepoint, layout, replayed);
    } else {
      holding = true;
      baseline.restore(stored -> restore(stored, layout, null));
      holding = false;
    }
    return true;
  }

  /** Crashes the quiet job now, and restores it at a job-wide parallelism. */
  public void crashNow(int parallelism) throws Exception {
    Layout layout = Layout.rescaled(probe.plan(), parallelism, node -> false);
    int needed = layout.slots();
    if (needed > job.freeSlots()) {
      throw new SetupException(
          "At that parallelism the job needs "
              + Words.count(needed, "slot")
              + ", and has "
              + job.freeSlots()
              + ". "
              + job.cluster().slotAdvice());
    }
    restore(checkpoint(), layout, null);
  }

  /** Sets where a deployment that is about to start must stop. */
  void prepare(Deployment deployment) {
    Planned next = abandoned || probe.plan().isScripted() ? null : pending.peek();
    InputPosition cut =
        holding
            ? new InputPosition(0)
            : next == null
                ? null
                : new InputPosition(next.cut().records() - recordsBefore, next.cut().bySource());
    deployment
        .pacer()
        .cutAt(probe.plan().isScripted() ? null : cut, cut != null || probe.plan().isScripted());
  }

  void start() {
    if (!pending.isEmpty() && !probe.plan().isScripted()) {
      thread = Threads.daemon("flink-verify-crashes", this::crashAtEachCut);
      thread.start();
    }
  }

  /** Does something when no crash is due or under way. */
  void whileSteady(ReplayedWork action) throws Exception {
    while (true) {
      transition.lockInterruptibly();
      try {
        if (pending.isEmpty()
            || abandoned
            || job.result().isDone()
            || probe.plan().isScripted()
            || !job.current().pacer().isAtCut()) {
          action.run();
          return;
        }
      } finally {
        transition.unlock();
      }
      Deployment due = job.current();
      due.inFlight().await(transition::isLocked, REPLAY_LIMIT);
    }
  }

  /** Drops the crashes that have not begun, since the test is done with the job. */
  void abandon() {
    abandoned = true;
    if (thread != null) {
      job.current().inFlight().wake();
    }
  }

  void close() {
    if (!pending.isEmpty() && !job.hasFailed()) {
      Check check = baseline == null ? Check.RECOVERY : Check.UPGRADE;
      String reason = "the test was done with the job before it had read enough input";
      pending.forEach(
          it ->
              probe.report(
                  Omission.unsupported(check, reason)
                      .of(baseline == null ? it.rescale().phrase() : null)));
      pending.clear();
    }
    reportSourcesThatStartOver();
    if (scratch != null) {
      Folders.tryToDelete(scratch);
    }
  }

  /**
   * The operators that keep their parallelism in a restore. With stragglers, what is late depends
   * on how the records are spread over the watermark generators.
   */
  Predicate<Node> pinned() {
    Observation observed = request.observed();
    Stream<Disorder> disorders =
        observed == null
            ? JobObserver.disorders(probe)
            : observed.jobs().get(number).operators().stream()
                .map(Operator::lateness)
                .filter(Objects::nonNull)
                .map(Lateness::disorder);
    return disorders.anyMatch(Disorder::hasStragglers) ? Node::isOrigin : node -> false;
  }

  // A reader with no partition holds the watermark back. That would be our doing, not the job's.
  private boolean wouldStarve(Node node, int parallelism) {
    return node.role() == Node.Role.SOURCE
        && !node.isBounded()
        && parallelism > node.parallelism()
        && probe.plan().nodes().stream().anyMatch(probe.plan()::isTimed)
        && job.current().instances(node).stream().mapToLong(OperatorProbe::splits).sum()
            < parallelism;
  }

  private void crashAtEachCut() {
    try {
      while (!pending.isEmpty()) {
        Deployment deployment = job.current();
        if (!deployment
                .inFlight()
                .await(() -> abandoned || deployment.pacer().isAtCut(), Duration.ofDays(1))
            || abandoned) {
          break;
        }
        transition.lock();
        try {
          if (!deployment.inFlight().awaitQuiet(QUIET_LIMIT)) {
            Omissions.noRestore("the job did not go quiet for a checkpoint").stream()
                .filter(omission -> !deployment.inFlight().isStopped())
                .forEach(probe::report);
            abandoned = true;
            break;
          }
          crashNext(replays() ? this::letRecordsPass : null);
        } finally {
          transition.unlock();
        }
      }
      prepare(job.current());
    } catch (Exception e) {
      job.fail(ExceptionUtils.stripExecutionException(e));
    }
  }

  private void letRecordsPass() throws InterruptedException {
    Deployment deployment = job.current();
    SourcePacer pacer = deployment.pacer();
    long checkpointed = pacer.emitted();
    pacer.cutAt(
        new InputPosition(
            checkpointed
                + Math.min(REPLAYED_RECORDS, request.observedInput(number) - recordsBefore)),
        true);
    deployment
        .inFlight()
        .await(
            () ->
                pacer.isAtCut()
                    || abandoned
                    || (transition.hasQueuedThreads() && pacer.emitted() > checkpointed),
            REPLAY_LIMIT);
    pacer.cutAt(new InputPosition(0), true);
    deployment.inFlight().awaitQuiet(QUIET_LIMIT);
  }

  /** Takes a savepoint of the quiet job, and has its sinks commit. */
  @Nullable String checkpoint() throws Exception {
    if (scratch == null) {
      scratch = Files.createTempDirectory(job.cluster().scratch(), "savepoints");
    }
    return Checkpoints.savepoint(job, scratch);
  }

  private void restore(@Nullable String savepoint, Layout layout, @Nullable ReplayedWork replayed)
      throws Exception {
    if (savepoint == null) {
      return;
    }
    Deployment before = job.current();
    Watermarks watermarks = Watermarks.of(before);
    UnsavedFields fields = new UnsavedFields(probe, before);
    probe.collectedOutputs().values().forEach(CollectedOutput::commitAll);
    if (replayed != null) {
      probe
          .plan()
          .nodes()
          .forEach(node -> before.instances(node).forEach(OperatorProbe::keepCounts));
      probe.collectedOutputs().values().forEach(collectedOutput -> collectedOutput.restart(true));
      List<? extends Future<?>> stopped =
          before.tasks().stream().map(TaskProbe::stopCommitting).toList();
      before.inFlight().await(() -> stopped.stream().allMatch(Future::isDone), QUIET_LIMIT);
      replayed.run();
      flushSinks(before);
    }
    if (!before.inFlight().isStopped()) {
      job.kill();
      probe.forgetTimers();
      job.deploy(layout, watermarks, savepoint);
      fields.compare(job.current());
    }
  }

  // A sink that writes in the background would otherwise show its duplicates only by chance.
  private void flushSinks(Deployment deployment) throws InterruptedException {
    List<CompletableFuture<?>> flushed = new ArrayList<>();
    for (Node node : probe.plan().nodes()) {
      for (OperatorProbe instance : deployment.instances(node)) {
        if (Operators.userCode(instance.operator()) instanceof SinkWriter<?> writer) {
          flushed.add(
              instance
                  .task()
                  .ask(
                      () -> {
                        writer.flush(false);
                        return writer;
                      }));
        }
      }
    }
    deployment.inFlight().await(() -> flushed.stream().allMatch(Future::isDone), QUIET_LIMIT);
  }

  // Duplicates from a source that keeps no position say nothing about the job.
  private void reportSourcesThatStartOver() {
    Observation observed = request.observed();
    List<Deployment> deployments = probe.deployments();
    if (observed == null || deployments.size() < 2 || number >= observed.jobs().size()) {
      return;
    }
    List<Operator> before = observed.jobs().get(number).operators();
    for (Node node : probe.plan().nodes()) {
      if (node.role() == Node.Role.SOURCE && node.index() < before.size()) {
        long first =
            deployments.get(0).instances(node).stream().mapToLong(OperatorProbe::recordsOut).sum();
        long last =
            job.current().instances(node).stream().mapToLong(OperatorProbe::recordsOut).sum();
        boolean keptNothing =
            deployments.get(0).instances(node).stream().noneMatch(OperatorProbe::savedSplits);
        long whole = before.get(node.index()).recordsOut();
        if (first > 0
            && ((last >= whole && node.isBounded())
                || (keptNothing && first + last != whole && first < whole))) {
          Omissions.noRestore("the source \"" + node.label() + "\" does not restore its position")
              .forEach(probe::report);
        }
      }
    }
  }
}
