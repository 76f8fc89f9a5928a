package io.github.flinkverify.datastream.internal.run;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import io.github.flinkverify.spi.Run;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/** One run of a test: the Flink jobs that it starts. */
public final class FlinkRun implements Run {

  private final RunRequest request;
  private final Supplier<CompletableFuture<Cluster>> shared;
  private final AtomicBoolean toldOfVersion;
  private final StartedJobs started;
  private final List<WatchedJob> jobs;
  private final Set<String> notices = new CopyOnWriteArraySet<>();
  private final List<Omission> omissions = new CopyOnWriteArrayList<>();

  private UnaryOperator<Throwable> explainer = UnaryOperator.identity();
  private Consumer<TestEnvironment> onEnvironment = environment -> {};
  private volatile Consumer<StreamGraph> beforeStart = graph -> {};
  private volatile List<Job> unstarted = List.of();
  private volatile boolean hasEnvironment;
  private volatile boolean finished;

  FlinkRun(
      RunRequest request,
      Supplier<CompletableFuture<Cluster>> shared,
      AtomicBoolean toldOfVersion) {
    this.toldOfVersion = toldOfVersion;
    this.request = request;
    this.shared = shared;
    started = new StartedJobs(request);
    jobs = started.watched();
  }

  public RunRequest request() {
    return request;
  }

  /** An environment whose jobs run on the shared cluster. */
  public TestEnvironment environment(Configuration options) {
    // The cluster starts while the job is being built.
    CompletableFuture<Cluster> starting = shared.get();
    return environment(
        options, () -> starting.join().flink().isRunning() ? starting.join() : sharedCluster());
  }

  /**
   * An environment whose jobs are watched on any cluster in this JVM, or else on the shared one.
   */
  public TestEnvironment environment(Configuration options, @Nullable Supplier<Cluster> cluster) {
    TestEnvironment environment = new TestEnvironment(request.settings(), options, cluster);
    environment.join(this);
    onEnvironment.accept(environment);
    return environment;
  }

  /** Shows each new environment to an action, in place of any earlier one. */
  public void onEnvironment(Consumer<TestEnvironment> action) {
    onEnvironment = action;
  }

  /** Shows each job to an action, which may throw to keep it from starting. */
  public void beforeStart(Consumer<StreamGraph> action) {
    beforeStart = action;
  }

  /** Has the checks judge a job that will not be started. */
  public void report(Job neverStarted) {
    unstarted = List.of(neverStarted);
  }

  /** Wraps each reader that the sources of later jobs make. */
  public void wrapReaders(UnaryOperator<SourceReader<?, ?>> wrapper) {
    started.wrapReaders(wrapper);
  }

  /** Has the test's failure pass through an explainer. */
  public void explainWith(UnaryOperator<Throwable> better) {
    explainer = better;
  }

  /** Lists a check or condition as one that cannot apply to this test. */
  public void report(Omission omission) {
    omissions.add(omission);
  }

  /** Completes normally, with the exception, when a job fails. */
  public CompletableFuture<Throwable> failure() {
    return started.failure();
  }

  /** The jobs, for one who starts the next. */
  public StartedJobs started() {
    return started;
  }

  /** Whether a job has started and not ended. One that is being restored has not ended. */
  public boolean hasRunningJob() {
    return jobs.stream().anyMatch(job -> !job.result().isDone());
  }

  /** The jobs that have started, oldest first. */
  public List<WatchedJob> jobs() {
    return jobs;
  }

  /** Lets the jobs on a cluster finish what they have, and ends them, before it goes away. */
  public void endJobsOn(MiniCluster cluster) {
    jobs.stream()
        .filter(job -> Objects.equals(job.cluster().flink(), cluster))
        .forEach(WatchedJob::end);
  }

  /**
   * Waits until each running job is quiet, and completes a checkpoint of it so that sinks commit.
   */
  public void settle() throws Exception {
    started.settle();
  }

  @Override
  public Throwable explain(Throwable thrown) {
    // So Flink refuses a local environment while ours is set, in words that fit only its own
    // client.
    if (thrown instanceof InvalidProgramException && !hasEnvironment) {
      return new SetupException(
          "The test ran no job on the shared cluster, since it calls createLocalEnvironment(). Take the environment from getExecutionEnvironment().",
          thrown);
    }
    return explainer.apply(thrown);
  }

  @Override
  public void testEnded(@Nullable Throwable thrown) {
    started.testEnded();
  }

  @Override
  public String describe() {
    return jobs.isEmpty()
        ? "No Flink job had started."
        : jobs.stream().map(WatchedJob::describe).collect(joining());
  }

  @Override
  public void abort() {
    started.abort();
  }

  @Override
  public Observation finish() {
    finished = true;
    if (!jobs.isEmpty() && !toldOfVersion.getAndSet(true)) {
      FlinkVersion.notice(FlinkVersion.current()).ifPresent(this::note);
    }

    return started
        .finish()
        .plus(new Observation(unstarted, List.copyOf(omissions), List.copyOf(notices)));
  }

  @Override
  public @Nullable Throwable unnoticedFailure() {
    return jobs.stream()
        .map(WatchedJob::unnoticedFailure)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  boolean hasFinished() {
    return finished;
  }

  Cluster sharedCluster() {
    return shared.get().join();
  }

  /** Tells the user something about the run. */
  public void note(String notice) {
    notices.add(notice);
  }

  void noteEnvironment() {
    hasEnvironment = true;
  }

  JobClient start(StreamGraph graph, ClassLoader loader, Supplier<Cluster> starting)
      throws Exception {
    beforeStart.accept(graph);
    return started.start(graph, loader, starting);
  }
}
