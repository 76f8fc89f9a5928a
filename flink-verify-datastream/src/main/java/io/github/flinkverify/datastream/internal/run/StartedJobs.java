package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.probe.JobObserver;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorSupports;
import io.github.flinkverify.datastream.internal.probe.ProbeFactory;
import io.github.flinkverify.datastream.internal.time.ManualClock;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * The Flink jobs of one run of a test: starts each under the run's condition, and ends them all.
 */
public final class StartedJobs {
  private final RunRequest request;
  private final List<WatchedJob> jobs = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private UnaryOperator<SourceReader<?, ?>> readers = UnaryOperator.identity();

  StartedJobs(RunRequest request) {
    this.request = request;
  }

  List<WatchedJob> watched() {
    return jobs;
  }

  CompletableFuture<Throwable> failure() {
    return failure;
  }

  void wrapReaders(UnaryOperator<SourceReader<?, ?>> wrapper) {
    UnaryOperator<SourceReader<?, ?>> inner = readers;
    readers = reader -> wrapper.apply(inner.apply(reader));
  }

  void settle() throws Exception {
    for (WatchedJob job : jobs) {
      job.crashes().whileSteady(job::commit);
    }
  }

  void testEnded() {
    jobs.forEach(job -> job.crashes().abandon());
  }

  void abort() {
    jobs.forEach(WatchedJob::cancel);
  }

  Observation finish() {
    jobs.forEach(WatchedJob::end);
    return new Observation(
        jobs.stream().map(job -> JobObserver.observe(job.probe())).toList(),
        Omissions.of(jobs),
        List.of());
  }

  synchronized JobClient start(
      StreamGraph graph,
      ClassLoader loader,
      @Nullable ManualClock clock,
      Supplier<Cluster> starting)
      throws Exception {
    boolean reusesObjects = graph.getExecutionConfig().isObjectReuseEnabled();
    if (request.condition().has(Condition.Change.OTHER_OBJECT_REUSE)) {
      graph
          .getExecutionConfig()
          .configure(new Configuration().set(PipelineOptions.OBJECT_REUSE, !reusesObjects), loader);
      graph.getJobConfiguration().set(PipelineOptions.OBJECT_REUSE, !reusesObjects);
    }
    Observation observed = request.observed();
    if (observed != null && !Omissions.restarted(observed)) {
      // A job that fails only under a condition would otherwise restart until the time limit.
      Configuration noRestarts = Configuration.fromMap(Map.of("restart-strategy.type", "none"));
      graph.getJobConfiguration().addAll(noRestarts);
      graph.getExecutionConfig().configure(noRestarts, loader);
    }
    if (request.condition().baseline() != null) {
      Graphs.nameTestSources(graph);
    }
    OperatorSupports.ALL.forEach(support -> support.prepare(graph));
    JobPlan plan = new JobPlan(graph, loader, clock != null, ProbeFactory::new);
    Cluster cluster = starting.get();
    int taken =
        jobs.stream()
            .filter(job -> !job.result().isDone() && job.cluster().flink() == cluster.flink())
            .mapToInt(job -> job.current().layout().slots())
            .sum();
    int needed = new Layout(plan).slots();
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
    WatchedJob job =
        new WatchedJob(
            new JobProbe(request, plan, clock, readers),
            jobs.size(),
            cluster,
            cluster.slots() - taken,
            loader,
            reusesObjects);
    if (reusesObjects != request.condition().has(Condition.Change.OTHER_OBJECT_REUSE)) {
      job.probe()
          .report(new Evidence.Applied("", Check.OBJECT_REUSE.id(), "", "object reuse turned on"));
    }
    if (request.condition().has(Condition.Change.OTHER_STATE_BACKEND)) {
      job.probe()
          .report(
              new Evidence.Applied(
                  "", Check.STATE_BACKEND.id(), "", "the other of the heap and RocksDB"));
    }
    job.onFailure(failure::complete);
    job.start();
    jobs.add(job);
    return new JobHandle(job);
  }
}
