package io.github.flinkverify.datastream.internal.run;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.JobClassLoaders;
import io.github.flinkverify.datastream.internal.output.CollectService;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.pace.InFlight;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.JobObserver;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.Watermarks;
import io.github.flinkverify.internal.system.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.AccumulatorHelper;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.OptionalFailure;
import org.jspecify.annotations.Nullable;

/** One job of a test, from its first deployment to the end of its last. */
public final class WatchedJob {

  private static final long TICK_MILLIS = 10;
  private static final int END_SECONDS = 10;
  private static final Duration MOST_REST = Duration.ofSeconds(2);
  private static final Duration SILENCE = Duration.ofMillis(100);
  private static final ScheduledThreadPoolExecutor TICKER =
      new ScheduledThreadPoolExecutor(1, task -> Threads.daemon("flink-verify-ticker", task));

  static {
    TICKER.setRemoveOnCancelPolicy(true);
  }

  private final JobProbe probe;
  private final Cluster cluster;
  private final int freeSlots;
  private final ClassLoader loader;
  private final boolean reusesObjects;
  private final CollectService collected = new CollectService();
  private final CompletableFuture<JobExecutionResult> result = new CompletableFuture<>();
  private final Crashes crashes;
  private volatile @Nullable Submission submission;
  private volatile @Nullable Throwable failure;
  private volatile boolean cancelled;
  private volatile boolean noticed;
  private Consumer<Throwable> onFailure = cause -> {};

  private record Submission(Deployment deployment, CompletableFuture<JobResult> ended) {}

  WatchedJob(
      JobProbe probe,
      int number,
      Cluster cluster,
      int freeSlots,
      ClassLoader loader,
      boolean reusesObjects) {
    this.probe = probe;
    this.cluster = cluster;
    this.freeSlots = freeSlots;
    this.loader = loader;
    this.reusesObjects = reusesObjects;
    for (Node node : probe.plan().nodes()) {
      if (node.role() == Node.Role.COLLECTOR) {
        boolean iterated = node.factory() instanceof CollectSinkOperatorFactory;
        probe
            .collectedOutputs()
            .put(
                node.index(),
                iterated
                    ? collected.add(Graphs.collectAccumulator(node.factory()), node.operatorId())
                    : new CollectedOutput(new Object(), false));
      }
    }
    crashes = new Crashes(this, number);
  }

  public JobProbe probe() {
    return probe;
  }

  /** The deployment that is running, or that ran last. */
  public Deployment current() {
    return requireNonNull(submission).deployment();
  }

  /** Completes when the job has ended for good. */
  public CompletableFuture<JobExecutionResult> result() {
    return result;
  }

  public Crashes crashes() {
    return crashes;
  }

  /** Notes that the test has seen how the job stands, so that a failure is the test's to judge. */
  public void notice() {
    noticed = true;
  }

  /**
   * Waits until the current deployment has opened and is quiet, and returns false if it ends first.
   */
  public boolean awaitQuiet() throws InterruptedException {
    Deployment deployment = current();
    return deployment
        .inFlight()
        .await(
            () ->
                deployment.isOpen() && (deployment.inFlight().isQuiet() || deployment.failedOver()),
            Duration.ofDays(1));
  }

  Cluster cluster() {
    return cluster;
  }

  int freeSlots() {
    return freeSlots;
  }

  ClassLoader loader() {
    return loader;
  }

  boolean reusesObjects() {
    return reusesObjects;
  }

  CollectService collected() {
    return collected;
  }

  void onFailure(Consumer<Throwable> listener) {
    onFailure = listener;
  }

  void start() throws Exception {
    deploy(new Layout(probe.plan()), Watermarks.NONE, null);
    crashes.start();
  }

  /** Submits the job, from a savepoint if one is given. */
  synchronized void deploy(Layout layout, Watermarks watermarks, @Nullable String savepoint)
      throws Exception {
    if (cancelled) {
      conclude(null, new JobCancellationException(current().id(), "Job was cancelled.", null));
      return;
    }
    Deployment deployment = new Deployment(probe, layout, watermarks);
    JobGraph graph = probe.plan().graph();
    graph.setJobID(deployment.id());
    layout.apply();
    if (savepoint != null) {
      graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint, false));
    }
    // As Flink's own sink does: only a job that can restart has anything to take back.
    probe
        .collectedOutputs()
        .values()
        .forEach(
            collectedOutput ->
                collectedOutput.restart(
                    graph.isCheckpointingEnabled() && !probe.plan().isScripted()));
    crashes.prepare(deployment);
    JobClassLoaders.share(loader, graph, cluster.flink());

    Future<?> ticks =
        TICKER.scheduleWithFixedDelay(
            deployment::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    CompletableFuture<JobResult> ended =
        Graphs.submit(cluster.flink(), graph)
            .thenCompose(accepted -> cluster.flink().requestJobResult(deployment.id()));
    submission =
        new Submission(
            deployment,
            ended.whenComplete(
                (outcome, refusal) -> {
                  ticks.cancel(false);
                  deployment.release();
                  if (!deployment.crashed()) {
                    conclude(outcome, refusal);
                  }
                }));
  }

  /** Kills the current deployment, and waits until its tasks have ended. */
  void kill() throws Exception {
    Submission killed = requireNonNull(submission);
    killed.deployment().crash();
    cancel(killed);
    killed.ended().get(END_SECONDS, TimeUnit.SECONDS);
  }

  /** Ends the job with a failure that Flink does not know of. */
  void fail(Throwable cause) {
    failure = cause;
    cancel();
    Submission last = requireNonNull(submission);
    if (last.deployment().crashed()) {
      conclude(null, cause);
    }
  }

  synchronized CompletableFuture<?> cancel() {
    cancelled = true;
    crashes.abandon();
    return result.isDone()
        ? CompletableFuture.completedFuture(null)
        : cancel(requireNonNull(submission));
  }

  /** Completes a checkpoint of the quiet job, if it is running. */
  void commit() throws Exception {
    if (!result.isDone() && !probe.plan().isBatch() && awaitQuiet()) {
      if (probe.takesOnlySavepoints()) {
        crashes.checkpoint();
      } else {
        Checkpoints.take(this, () -> cluster.flink().triggerCheckpoint(current().id()));
      }
    }
  }

  /**
   * Gives a job that the test has left the time to finish what it has, so that the checks see all
   * of it.
   */
  void rest() throws InterruptedException {
    crashes.abandon();
    if (result.isDone()
        || cancelled
        || probe.plan().isScripted()
        || probe.request().observed() != null) {
      return;
    }
    InFlight inFlight = current().inFlight();
    boolean bounded =
        probe.plan().nodes().stream().filter(Node::isSource).allMatch(Node::isBounded);
    inFlight.await(current()::isOpen, Duration.ofSeconds(END_SECONDS));
    long deadline = System.nanoTime() + MOST_REST.toNanos();
    for (long before = -1;
        !inFlight.isStopped()
            && System.nanoTime() < deadline
            && (bounded || before != emitted() || !inFlight.isQuiet()); ) {
      before = emitted();
      inFlight.await(() -> false, SILENCE);
    }
  }

  /** Lets the job rest, cancels it, and waits for its tasks to end. */
  void end() {
    try {
      rest();
      cancel();
      result.handle((outcome, cause) -> true).get(END_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      cancel();
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      current().release();
      cluster.onStuck().run();
    } finally {
      crashes.close();
    }
  }

  @Nullable Throwable unnoticedFailure() {
    return noticed ? null : failure;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Whether it ran to the end of its input. */
  boolean finished() {
    return result.isDone() && !result.isCompletedExceptionally();
  }

  String describe() {
    String state =
        result.isDone()
            ? "had ended"
            : current().failedOver() ? "kept restarting, last for " + lastFailure() : "was running";
    return "The job \""
        + probe.plan().graph().getName()
        + "\" "
        + state
        + ":\n"
        + JobObserver.standing(probe);
  }

  private String lastFailure() {
    try {
      AccessExecutionGraph graph =
          cluster.flink().getExecutionGraph(current().id()).get(2, TimeUnit.SECONDS);
      return StreamSupport.stream(graph.getAllExecutionVertices().spliterator(), false)
          .flatMap(vertex -> vertex.getExecutionHistory().getHistoricalExecutions().stream())
          .flatMap(execution -> execution.getFailureInfo().stream())
          .max(comparingLong(ErrorInfo::getTimestamp))
          .map(info -> info.getExceptionAsString().lines().findFirst().orElse(""))
          .orElse("an unknown cause");
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      return "an unknown cause";
    }
  }

  long emitted() {
    return probe.plan().nodes().stream()
        .filter(Node::isSource)
        .flatMap(node -> current().instances(node).stream())
        .mapToLong(OperatorProbe::recordsOut)
        .sum();
  }

  // A job that has only just been submitted is not yet known by its id.
  private CompletableFuture<?> cancel(Submission target) {
    target.deployment().inFlight().stop();
    return cluster
        .flink()
        .cancelJob(target.deployment().id())
        .handle(
            (done, refusal) ->
                refusal == null || target.ended().isDone() || !cluster.flink().isRunning())
        .thenComposeAsync(
            done ->
                done
                    ? CompletableFuture.completedFuture(null)
                    : cancel(target).thenApply(any -> null),
            task -> TICKER.schedule(task, 1, TimeUnit.MILLISECONDS));
  }

  private void conclude(@Nullable JobResult outcome, @Nullable Throwable refusal) {
    try {
      if (outcome == null) {
        throw ExceptionUtils.stripCompletionException(requireNonNull(refusal));
      }
      JobExecutionResult own = outcome.toJobExecutionResult(loader);
      result.complete(
          new JobExecutionResult(own.getJobID(), own.getNetRuntime(), accumulators(own)));
    } catch (Throwable cause) {
      if (failure == null && !(cause instanceof JobCancellationException)) {
        failure = cause;
      }
      Throwable reason = failure;
      if (reason != null) {
        SerializerFailures.report(probe, reason);
        onFailure.accept(reason);
      }
      result.completeExceptionally(reason == null ? cause : reason);
    }
    collected.end(finished());
  }

  // Flink starts accumulators afresh in a restore, and a test expects them to cover all the input.
  private Map<String, OptionalFailure<Object>> accumulators(JobExecutionResult last)
      throws IOException {
    Map<String, Object> values = new HashMap<>(last.getAllAccumulatorResults());
    if (probe.deployments().size() > 1) {
      Map<String, OptionalFailure<Accumulator<?, ?>>> merged = new HashMap<>();
      probe
          .deployments()
          .forEach(
              deployment ->
                  deployment
                      .tasks()
                      .forEach(task -> AccumulatorHelper.mergeInto(merged, task.accumulators())));
      merged.forEach(
          (name, accumulator) -> values.put(name, accumulator.getUnchecked().getLocalValue()));
    }
    values.putAll(collected.accumulators());
    Map<String, OptionalFailure<Object>> all = new HashMap<>();
    values.forEach((name, value) -> all.put(name, OptionalFailure.of(value)));
    return all;
  }
}
