package io.github.flinkverify.datastream.internal.submit;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.JobClassLoaders;
import io.github.flinkverify.datastream.internal.output.CollectService;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.TaskProbe;
import io.github.flinkverify.datastream.internal.probe.Watermarks;
import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.AccumulatorHelper;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.OptionalFailure;
import org.jspecify.annotations.Nullable;

/** One job on its cluster, from its first deployment to the end of its last. */
public final class SubmittedJob {
  private static final long TICK_MILLIS = 10;
  private static final ScheduledThreadPoolExecutor TICKER =
      new ScheduledThreadPoolExecutor(1, task -> Threads.daemon("flink-verify-ticker", task));

  static {
    TICKER.setRemoveOnCancelPolicy(true);
  }

  private final JobProbe probe;
  private final Cluster cluster;
  private final int freeSlots;
  private final ClassLoader loader;
  private final CollectService collected;
  private final CompletableFuture<JobExecutionResult> result = new CompletableFuture<>();
  private Consumer<Deployment> beforeDeploying = deployment -> {};
  private Consumer<Throwable> onFailure = cause -> {};
  private volatile @Nullable Deployment current;
  private volatile CompletableFuture<?> accepted = CompletableFuture.completedFuture(null);
  private volatile CompletableFuture<?> ended = CompletableFuture.completedFuture(null);
  private volatile boolean killed;
  private volatile boolean cancelled;
  private volatile @Nullable Throwable failure;

  /** A job that may take {@code freeSlots} of the cluster's. */
  public SubmittedJob(JobProbe probe, Cluster cluster, int freeSlots, ClassLoader loader) {
    this.probe = probe;
    this.cluster = cluster;
    this.freeSlots = freeSlots;
    this.loader = loader;
    collected =
        new CollectService(
            probe.plan().nodes().stream()
                .noneMatch(node ->
                    node.isSource()
                        && node.role() != Node.Role.SOURCE_FUNCTION
                        && !node.isBounded()));
    for (Node node : probe.plan().nodes()) {
      if (node.role() == Node.Role.COLLECTOR) {
        probe
            .collectedOutputs()
            .put(
                node.index(),
                node.factory() instanceof CollectSinkOperatorFactory
                    ? collected.add(Graphs.collectAccumulator(node.factory()), node.operatorId())
                    : new CollectedOutput(new Object(), false));
      }
    }
  }

  public JobProbe probe() {
    return probe;
  }

  public Cluster cluster() {
    return cluster;
  }

  public int freeSlots() {
    return freeSlots;
  }

  public ClassLoader loader() {
    return loader;
  }

  public CollectService collected() {
    return collected;
  }

  /** The deployment that is running, or that ran last. */
  public Deployment current() {
    return requireNonNull(current);
  }

  /** Completes when the job has ended for good. */
  public CompletableFuture<JobExecutionResult> result() {
    return result;
  }

  /** The exception that the job died of, if it did. */
  public @Nullable Throwable failure() {
    return failure;
  }

  /**
   * The label of the operator whose code threw what the job died of, or else of the first in its
   * task.
   */
  public Optional<String> thrower() {
    Throwable cause = failure;
    if (cause == null) {
      return Optional.empty();
    }
    return Stream.of(Words.rootCause(cause).getStackTrace())
        .flatMap(frame ->
            probe.plan().nodes().stream()
                .filter(node ->
                    node.codeClass().getName().equals(frame.getClassName())
                        && node.runsUsersCode()))
        .map(Node::label)
        .findFirst()
        .or(() -> current().tasks().stream().flatMap(task -> task.failedAt().stream()).findFirst());
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Whether it ran to the end of its input. */
  public boolean finished() {
    return result.isDone() && !result.isCompletedExceptionally();
  }

  /** Shows each deployment to an action before any of its tasks starts. */
  public void beforeDeploying(Consumer<Deployment> action) {
    beforeDeploying = beforeDeploying.andThen(action);
  }

  public void onFailure(Consumer<Throwable> listener) {
    onFailure = listener;
  }

  /**
   * Waits until the current deployment has opened and is quiet, and returns false if it ends first.
   */
  public boolean awaitQuiet() throws InterruptedException {
    Deployment deployment = current();
    return deployment
        .inFlight()
        .await(() ->
            deployment.isOpen() && (deployment.inFlight().isQuiet() || deployment.failedOver()));
  }

  /** Waits until the cluster has accepted or refused the job. */
  public void awaitSubmission() throws InterruptedException, ExecutionException {
    accepted.handle((done, refusal) -> true).get();
  }

  /** Submits the job under a new id, from a checkpoint or savepoint if one is given. */
  public synchronized void deploy(
      Layout layout, Watermarks watermarks, @Nullable SavepointRestoreSettings from)
      throws Exception {
    if (cancelled) {
      conclude(null, new JobCancellationException(current().id(), "Job was cancelled.", null));
      return;
    }
    JobID id = new JobID();
    JobGraph graph = probe.plan().graph();
    graph.setJobID(id);
    layout.apply();
    if (from != null) {
      graph.setSavepointRestoreSettings(from);
    }
    JobClassLoaders.share(loader, graph, cluster.flink());
    prepare(new Deployment(probe, id, layout, watermarks));
    killed = false;
    FinalCheckpoint last = new FinalCheckpoint(this);
    Future<?> ticks =
        TICKER.scheduleWithFixedDelay(
            () -> {
              current().tick();
              last.tick();
            },
            TICK_MILLIS,
            TICK_MILLIS,
            TimeUnit.MILLISECONDS);
    accepted = Graphs.submit(cluster.flink(), graph);
    ended =
        accepted
            .thenCompose(done -> cluster.flink().requestJobResult(id))
            .whenComplete((outcome, refusal) -> {
              ticks.cancel(false);
              current().release();
              if (!killed) {
                conclude(outcome, refusal);
              }
            });
  }

  /**
   * Fails a task in each of the job's regions, so that Flink restarts them all under the same id.
   */
  public synchronized void failTasks(Watermarks watermarks) {
    Deployment failing = current();
    if (cancelled || result.isDone()) {
      return;
    }
    failing.crash();
    prepare(new Deployment(probe, failing.id(), failing.layout(), watermarks));
    Exception cause = new IOException("flink-verify fails this task on purpose.");
    cause.setStackTrace(new StackTraceElement[0]);
    failing.tasks().stream().filter(TaskProbe::isSource).forEach(task -> task.fail(cause));
  }

  /**
   * Cancels the current deployment without ending the job, and waits until its tasks have ended.
   */
  public void kill() throws InterruptedException, ExecutionException {
    killed = true;
    current().crash();
    cancelDeployment(current(), ended);
    ended.get();
  }

  /**
   * Ends the job with an exception that Flink would have restarted it after, or does not know of.
   */
  public void fail(Throwable cause) {
    if (failure == null && !result.isDone()) {
      failure =
          cause instanceof JobExecutionException
              ? cause
              : new JobExecutionException(current().id(), "Job execution failed.", cause);
    }
    abort();
  }

  /** Cancels the job, also between two deployments. */
  public void abort() {
    cancel();
    if (killed) {
      conclude(null, new JobCancellationException(current().id(), "Job was cancelled.", null));
    }
  }

  /** Cancels the job, and completes when the cluster has taken the request. */
  public synchronized CompletableFuture<?> cancel() {
    cancelled = true;
    return result.isDone()
        ? CompletableFuture.completedFuture(null)
        : cancelDeployment(current(), ended);
  }

  /** The exception after which Flink last restarted the current deployment. */
  public Throwable lastRestartCause() {
    Throwable inTask = current().lastFailure();
    if (inTask != null) {
      return inTask;
    }
    // Only the job master knows of an exception in a coordinator.
    return cluster
        .flink()
        .getExecutionGraph(current().id())
        .handle((graph, refusal) ->
            graph == null || graph.getFailureInfo() == null
                ? new IllegalStateException("Flink restarted the job, and does not say why.")
                : graph.getFailureInfo().getException().deserializeError(loader))
        .join();
  }

  private void prepare(Deployment next) {
    // As Flink's own sink does: only a job that can restart has anything to take back.
    probe
        .collectedOutputs()
        .values()
        .forEach(output -> output.restart(probe.plan().graph().isCheckpointingEnabled()));
    beforeDeploying.accept(next);
    current = next;
  }

  // A job that has only just been submitted is not yet known by its id.
  private CompletableFuture<?> cancelDeployment(Deployment target, CompletableFuture<?> gone) {
    target.inFlight().stop();
    if (!cluster.flink().isRunning()) {
      return CompletableFuture.completedFuture(null);
    }
    return cluster
        .flink()
        .cancelJob(target.id())
        .handle((done, refusal) -> refusal == null || gone.isDone() || !cluster.flink().isRunning())
        .thenComposeAsync(
            done ->
                done
                    ? CompletableFuture.completedFuture(null)
                    : cancelDeployment(target, gone).thenApply(any -> null),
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
          .forEach(deployment ->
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
