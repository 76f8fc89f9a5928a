package io.github.flinkverify.datastream.internal.run;

import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.configuration.Reviews;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.JobClassLoaders;
import io.github.flinkverify.datastream.internal.flink.JobOptions;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.probe.JobObserver;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorSupports;
import io.github.flinkverify.datastream.internal.probe.ProbeFactory;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.datastream.internal.time.ManualClock;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.SinkInput;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * The Flink jobs of one run of a test: starts each under the run's condition, and ends them all.
 */
public final class StartedJobs {
  // More than the failures of any run, and few enough to end a job that cannot even start its
  // tasks.
  private static final String MOST_RESTARTS = "256";

  private static final long MOST_INLINE_BYTES = 1 << 20;

  private final RunRequest request;
  private final Condition condition;
  private final List<WatchedJob> jobs = new CopyOnWriteArrayList<>();
  private final List<JobClient> unwatched = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final Reviews reviews = new Reviews();
  private @Nullable UnaryOperator<SourceReader<?, ?>> readers;
  private JobDriver.@Nullable Factory nextDriver;

  StartedJobs(RunRequest request) {
    this.request = request;
    this.condition = request.condition();
  }

  /** Has the next job that starts driven by something other than its sources. */
  public synchronized void driveNextWith(JobDriver.Factory driver) {
    nextDriver = driver;
  }

  /** Has the next job judged as it is now, before a script replaces its sources and sinks. */
  public void review(StreamGraph asWritten) {
    reviews.add(asWritten);
  }

  /** Adds to what is known of the next job. */
  public void review(List<Evidence> evidence) {
    reviews.add(evidence);
  }

  List<WatchedJob> watched() {
    return jobs;
  }

  CompletableFuture<Throwable> failure() {
    return failure;
  }

  void wrapReaders(UnaryOperator<SourceReader<?, ?>> wrapper) {
    UnaryOperator<SourceReader<?, ?>> inner = readers;
    readers = inner == null ? wrapper : reader -> wrapper.apply(inner.apply(reader));
  }

  void settle() throws Exception {
    for (WatchedJob job : jobs) {
      job.commit();
    }
  }

  /** Finishes the input of each job while all that the test has set up for it is still there. */
  void testEnded() {
    jobs.forEach(WatchedJob::finishInput);
  }

  void abort() {
    jobs.forEach(WatchedJob::cancel);
    unwatched.forEach(JobClient::cancel);
  }

  Observation finish() {
    jobs.forEach(WatchedJob::end);
    List<Job> seen =
        new ArrayList<>(
            jobs.stream().map(job -> JobObserver.observe(job.submitted().probe())).toList());
    for (JobClient job : unwatched) {
      job.cancel()
          .exceptionally(ended -> null)
          .thenCompose(asked -> job.getJobExecutionResult())
          .handle((result, cause) -> true)
          .completeOnTimeout(false, 10, TimeUnit.SECONDS)
          .join();
      seen.add(
          new Job(
              "",
              0,
              0,
              List.of(),
              List.of(new Evidence.Applied("", Omission.EVERY_CHECK, "", "no probes"))));
    }
    // How much of an unfinished input reached a sink is chance.
    List<SinkInput> sinks =
        jobs.stream().allMatch(WatchedJob::readWhole)
            ? jobs.stream()
                .flatMap(job -> job.submitted().probe().sinkRecords().inputs().stream())
                .toList()
            : List.of();
    return new Observation(seen, Omissions.of(jobs), List.of(), sinks);
  }

  synchronized JobClient start(StreamGraph graph, ClassLoader loader, Supplier<Cluster> starting)
      throws Exception {
    reviews.add(graph);
    JobDriver.Factory driver = nextDriver;
    nextDriver = null;
    // A script, or a fixture that follows the sources, cannot do without the probes.
    if (condition.has(Condition.Change.UNWATCHED) && driver == null && readers == null) {
      return startUnwatched(graph, loader, starting.get());
    }
    ManualClock clock = driver == null ? null : driver.clock();
    OperatorSupports.ALL.forEach(support -> support.prepare(graph));
    List<Evidence> applied = applyCondition(graph, loader);
    JobPlan plan = new JobPlan(graph, loader, clock != null, ProbeFactory::new);
    Cluster cluster = starting.get();
    JobProbe probe =
        new JobProbe(request, plan, clock, requireNonNullElse(readers, UnaryOperator.identity()));
    applied.forEach(probe::report);
    reviews.reportTo(probe);
    SubmittedJob submitted =
        new SubmittedJob(probe, cluster, freeSlots(cluster, new Layout(plan).slots()), loader);
    submitted.onFailure(failure::complete);
    WatchedJob job = new WatchedJob(submitted, jobs.size(), driver);
    job.start();
    jobs.add(job);
    return new JobHandle(job);
  }

  private JobClient startUnwatched(StreamGraph stream, ClassLoader loader, Cluster cluster)
      throws Exception {
    JobGraph graph = stream.getJobGraph(loader, new JobID());
    JobClassLoaders.share(loader, graph, cluster.flink());
    Graphs.submit(cluster.flink(), graph).get();
    JobClient job =
        new MiniClusterJobClient(
            graph.getJobID(),
            cluster.flink(),
            loader,
            MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
    unwatched.add(job);
    return job;
  }

  /** Changes the job's options as the condition asks, and returns the evidence of that. */
  private List<Evidence> applyCondition(StreamGraph graph, ClassLoader loader) {
    List<Evidence> applied = new ArrayList<>();
    Configuration options = new Configuration();
    boolean reusesObjects =
        graph.getExecutionConfig().isObjectReuseEnabled()
            != condition.has(Condition.Change.OTHER_OBJECT_REUSE);
    options.set(PipelineOptions.OBJECT_REUSE, reusesObjects);
    if (reusesObjects) {
      applied.add(new Evidence.Applied("", Check.OBJECT_REUSE.id(), "", "object reuse turned on"));
    }
    if (condition.has(Condition.Change.NO_INPUT)) {
      applied.add(new Evidence.InputWithheld(graph.getJobName()));
    }
    Observation observed = request.observed();
    if (!condition.crashes().isEmpty()) {
      options.setString("restart-strategy.type", "fixed-delay");
      options.setString("restart-strategy.fixed-delay.attempts", MOST_RESTARTS);
      options.setString("restart-strategy.fixed-delay.delay", "0 ms");
      // Flink reads a heap snapshot back from its file a byte at a time, unless it is compressed.
      if (observed != null && holdsMuchState(observed)) {
        options.setString("execution.checkpointing.snapshot-compression", "true");
      }
    } else if (observed != null && observed.evidence(Evidence.Restarted.class).isEmpty()) {
      // A job that fails only under a condition would otherwise restart until the time limit.
      options.setString("restart-strategy.type", "none");
    }
    if (observed != null) {
      JobOptions.set(graph, options, loader);
    }
    if (condition.baseline() != null) {
      Graphs.nameTestSources(graph);
    }
    return applied;
  }

  private int freeSlots(Cluster cluster, int needed) {
    int taken =
        jobs.stream()
            .filter(job ->
                !job.result().isDone() && Objects.equals(job.cluster().flink(), cluster.flink()))
            .mapToInt(job -> job.submitted().current().layout().slots())
            .sum();
    if (needed > cluster.slots() - taken) {
      throw new SetupException(
          "The job needs "
              + Words.count(needed, "slot")
              + ", and the cluster has "
              + cluster.slots()
              + (taken > 0 ? ", of which the test's other jobs hold " + taken : "")
              + ". "
              + cluster.slotAdvice());
    }
    return cluster.slots() - taken;
  }

  private static boolean holdsMuchState(Observation run) {
    return run.operators().stream()
        .flatMap(operator -> operator.states().stream())
        .flatMap(state -> state.curves().get(0).stream())
        .anyMatch(sample -> sample.size().bytes() > MOST_INLINE_BYTES);
  }
}
