package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.flink.Subtask;
import io.github.flinkverify.datastream.internal.flink.TaskFailures;
import io.github.flinkverify.datastream.internal.pace.InFlight;
import io.github.flinkverify.datastream.internal.pace.SourcePacer;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.jspecify.annotations.Nullable;

/** One start of all of a job's tasks. A staged failure ends it, and the restore is the next. */
public final class Deployment {

  // Tasks are made from serialized factories, and find their way back by their job's id.
  private static final Map<JobID, Deployment> LIVE = new ConcurrentHashMap<>();

  private final JobID id;
  private final JobProbe job;
  private final Layout layout;
  private final Watermarks restored;
  private final InFlight inFlight = new InFlight();
  private final SourcePacer pacer;
  private final Map<StreamTask<?, ?>, TaskProbe> tasks = new ConcurrentHashMap<>();
  private final List<OperatorProbe> operators = new CopyOnWriteArrayList<>();
  private final Map<List<Object>, Object> shared = new ConcurrentHashMap<>();
  private final AtomicInteger opened = new AtomicInteger();
  private final Set<List<Object>> started = ConcurrentHashMap.newKeySet();
  private final Set<Integer> failedAttempts = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> disturbed = new CompletableFuture<>();
  private final AtomicInteger latestAttempt = new AtomicInteger();
  private volatile @Nullable Throwable lastFailure;
  private volatile StagedCheckpoint staged = StagedCheckpoint.ORDINARY;
  private volatile boolean withholdsInput;
  private volatile boolean takenBack;
  private volatile boolean crashed;
  private volatile boolean failedOver;
  private volatile boolean unrepeatable;

  /** A deployment whose sources and assigners start from the given watermarks. */
  public Deployment(JobProbe job, JobID id, Layout layout, Watermarks restored) {
    this.id = id;
    withholdsInput = job.request().condition().has(Condition.Change.NO_INPUT);
    this.job = job;
    this.layout = layout;
    this.restored = restored;
    JobPlan plan = job.plan();
    List<Condition.Departure> departures = job.request().condition().departures();
    int sources =
        plan.nodes().stream()
            .filter(node -> node.isSource() && !node.isFed())
            .mapToInt(layout::parallelism)
            .sum();
    boolean lockStep = !departures.isEmpty() || plan.isFed() || ArrivalOrder.isRaced(plan, layout);
    Map<Long, Integer> passOver = new HashMap<>();
    departures.stream()
        .filter(it -> it.kind() == Condition.Departure.Kind.INPUT)
        .forEach(it -> passOver.put(it.position(), it.distance()));
    pacer =
        new SourcePacer(
            inFlight,
            sources,
            lockStep
                && !plan.isBatch()
                && !plan.isIterative()
                && !job.request().condition().has(Condition.Change.UNPACED),
            !departures.isEmpty(),
            passOver,
            text -> job.report(new Evidence.Departed("", text)));
    job.deployments().add(this);
    LIVE.put(id, this);
  }

  static Deployment of(JobID id) {
    Deployment deployment = LIVE.get(id);
    if (deployment == null) {
      throw new CancelTaskException("The job's test has ended.");
    }
    return deployment;
  }

  public JobID id() {
    return id;
  }

  public Layout layout() {
    return layout;
  }

  /** The one value of a type that the probes on any task keep about the operator at an index. */
  public <T> T shared(int operator, Class<T> type, Supplier<T> first) {
    return type.cast(shared.computeIfAbsent(List.of(operator, type), key -> first.get()));
  }

  public InFlight inFlight() {
    return inFlight;
  }

  public SourcePacer pacer() {
    return pacer;
  }

  /** Whether every task has opened its operators. */
  public boolean isOpen() {
    return opened.get() >= layout.tasks();
  }

  /** Whether Flink restarted a task, after a failure of the job's own. */
  public boolean failedOver() {
    return failedOver;
  }

  /** Whether threads raced where the order could change what is late. */
  public boolean wasUnrepeatable() {
    return unrepeatable || pacer.gaveUp();
  }

  public Collection<TaskProbe> tasks() {
    return tasks.values();
  }

  /** An operator's current instances, by subtask. */
  public List<OperatorProbe> instances(Node node) {
    Map<Integer, OperatorProbe> latest = new TreeMap<>();
    everyAttempt(node).forEach(probe -> latest.put(probe.subtask(), probe));
    return List.copyOf(latest.values());
  }

  /** Completes when a task fails or is restarted, and not by our doing. */
  public CompletableFuture<Void> disturbed() {
    return disturbed;
  }

  /** Whether a task has failed by itself, and Flink has not restarted it yet. */
  public boolean isDown() {
    return failedAttempts.contains(latestAttempt.get());
  }

  /** How often it has failed by itself. */
  public int failures() {
    return failedAttempts.size();
  }

  /** The exception with which a task last failed by itself. */
  public @Nullable Throwable lastFailure() {
    return lastFailure;
  }

  /** Says what its tasks do at each checkpoint from now on. */
  public void stage(StagedCheckpoint next) {
    staged = next;
  }

  /** Has its sources read as usual, while nothing that they emit gets any further. */
  public void withholdInput() {
    withholdsInput = true;
  }

  /** Counts nothing that it has done since its restore point, or at all if it has none. */
  public void takeBack() {
    takenBack = true;
  }

  /** Marks it as about to be failed or cancelled by us. */
  public void crash() {
    crashed = true;
    inFlight.stop();
  }

  /** Does what is due by the clock. It is called every few milliseconds. */
  public void tick() {
    pacer.tick();
    inFlight.wake();
    operators.forEach(OperatorProbe::tick);
  }

  /** Forgets it, once its tasks have ended. */
  public void release() {
    inFlight.stop();
    pacer.cutAt(null, false);
    LIVE.remove(id, this);
  }

  JobProbe job() {
    return job;
  }

  Watermarks restored() {
    return restored;
  }

  StagedCheckpoint staged() {
    return staged;
  }

  boolean withholdsInput() {
    return withholdsInput;
  }

  boolean isTakenBack() {
    return takenBack;
  }

  /** Whether an earlier deployment of the job came before it. */
  public boolean isRestored() {
    return !job.deployments().get(0).equals(this);
  }

  public boolean crashed() {
    return crashed;
  }

  List<OperatorProbe> everyAttempt(Node node) {
    return operators.stream().filter(probe -> probe.node().index() == node.index()).toList();
  }

  TaskProbe task(StreamTask<?, ?> task) {
    return tasks.computeIfAbsent(
        task,
        it -> {
          Subtask info = Subtask.of(task);
          if (!started.add(List.of(task.getEnvironment().getJobVertexId(), info.index()))) {
            // What was on the channels is gone, so the job would never seem to drain.
            failedOver = true;
            failedAttempts.add(info.attempt() - 1);
            pacer.giveUp();
            disturbed.complete(null);
          }
          latestAttempt.accumulateAndGet(info.attempt(), Math::max);
          TaskFailures.whenFailed(task, cause -> taskFailed(info.attempt(), cause));
          return new TaskProbe(this, task);
        });
  }

  private void taskFailed(int attempt, Throwable cause) {
    if (!crashed) {
      // The tasks around the one that threw fail only for having lost it.
      if (failedAttempts.add(attempt) || lastFailure == null) {
        lastFailure = cause;
      }
      disturbed.complete(null);
      inFlight.wake();
    }
  }

  void add(OperatorProbe probe) {
    operators.add(probe);
  }

  void taskOpened() {
    if (opened.incrementAndGet() == layout.tasks()) {
      pacer.start(pacer.isLockStep() && ArrivalOrder.mattersOnlyToStragglers(this));
      inFlight.wake();
    }
  }

  void stragglerBeyondItsSource() {
    unrepeatable |= pacer.beStrict();
  }
}
