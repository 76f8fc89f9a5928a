package io.github.flinkverify.adopt.internal.watch;

import io.github.flinkverify.Check;
import io.github.flinkverify.adopt.internal.flink.FlinkHooks;
import io.github.flinkverify.adopt.internal.flink.OwnClusters;
import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.failure.RestoreLimits;
import io.github.flinkverify.datastream.internal.flink.Contexts;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.run.WatchedJob;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.jspecify.annotations.Nullable;

/**
 * The watched jobs of one run of a test, and what the test does to the clusters that they are on.
 */
final class AdoptedJobs {
  private static final String NEEDS_ITS_ID =
      "the test uses a cluster client, and a restore would give its job another id";

  private static final String TAKES_SNAPSHOTS = "the test takes savepoints or checkpoints itself";

  // Flink restarts a job in place after a task failure, and an aborted checkpoint restarts nothing.
  private static final List<Condition.Crash> WITH_A_NEW_ID =
      List.of(
          new Condition.Crash(Condition.Crash.Kind.EARLY_DEATH, 0),
          new Condition.Crash(Condition.Crash.Kind.DEATH, 0),
          new Condition.Crash(Condition.Crash.Kind.STOP, 0),
          new Condition.Crash(Condition.Crash.Kind.STOP, 0, Condition.Rescale.HIGHER),
          new Condition.Crash(Condition.Crash.Kind.STOP, 0, Condition.Rescale.LOWER));

  private final ActiveRun active;
  private final FlinkRun run;
  private final Set<MiniCluster> clusters = new CopyOnWriteArraySet<>();
  private volatile boolean usesClient;
  private volatile boolean cleaningUp;

  AdoptedJobs(ActiveRun active) {
    this.active = active;
    this.run = active.run(FlinkRun.class);
  }

  /** Starts a job on the test's own cluster or, if it has none, on the shared one. */
  JobClient start(
      StreamGraph graph, StreamExecutionEnvironment environment, @Nullable MiniCluster own)
      throws Exception {
    cleaningUp = false;
    if (DefaultParallelism.isRaised()) {
      if (graph.getStreamNodes().stream().anyMatch(Contexts::exceedsMaxParallelism)) {
        throw new SetupException("The parallelism is above the job's maximum.");
      }
    } else if (own != null && hasOnlyItsSlotsParallelism(graph, environment, own)) {
      run.report(DefaultParallelism.ONE_SLOT);
    }
    Cluster cluster = own == null ? null : describe(own, graph);
    JobClient job =
        run.environment(new Configuration(), cluster == null ? null : () -> cluster)
            .executeAsync(graph);
    if (own != null) {
      // The test may ask its cluster about the job at once.
      for (WatchedJob started : run.jobs()) {
        started.submitted().awaitSubmission();
      }
    }
    noticeFailures();
    return job;
  }

  void asked(@Nullable MiniCluster cluster, @Nullable JobID job, FlinkHooks.Request request) {
    boolean byTheTest =
        cluster == null
            ? !clusters.isEmpty()
            : clusters.contains(cluster) && (job == null || isTheTestsCopy(job));
    if (!byTheTest || cleaningUp) {
      return;
    }
    if (!usesClient) {
      usesClient = true;
      WITH_A_NEW_ID.forEach(
          crash -> run.report(Omission.unsupported(Check.RECOVERY, NEEDS_ITS_ID).of(crash.part())));
      run.report(Omission.unsupported(Check.UPGRADE, NEEDS_ITS_ID));
      noticeFailures();
    }
    if (request == FlinkHooks.Request.SNAPSHOT) {
      RestoreLimits.noRestore(Omission.Cause.UNSUPPORTED, TAKES_SNAPSHOTS).forEach(run::report);
    }
    for (WatchedJob asked : run.jobs()) {
      if (request != FlinkHooks.Request.TELL && asked.submitted().current().id().equals(job)) {
        asked.stopFailing();
      }
      awaitRestart(asked.submitted().current());
    }
  }

  // A test that expects its job to be running must not fail for meeting a restart of ours.
  private void awaitRestart(Deployment deployment) {
    try {
      if (deployment.isRestored()) {
        deployment.inFlight().await(deployment::isOpen, run.request().settings().timeout());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void endOn(MiniCluster cluster) {
    run.endJobsOn(cluster);
  }

  /** Lets the jobs on the test's clusters finish what they have, before they are cancelled. */
  void cleanUp() {
    cleaningUp = true;
    clusters.forEach(this::endOn);
  }

  // flink-verify asks with a deployment's very id, and a test only ever gets a copy.
  @SuppressWarnings("ReferenceEquality")
  private boolean isTheTestsCopy(JobID asked) {
    return run.jobs().stream()
        .flatMap(job -> job.submitted().probe().deployments().stream())
        .anyMatch(deployment -> deployment.id().equals(asked) && deployment.id() != asked);
  }

  // The client may show the test a failure that it expects.
  private void noticeFailures() {
    if (usesClient) {
      run.jobs().forEach(WatchedJob::notice);
    }
  }

  private Cluster describe(MiniCluster own, StreamGraph graph) throws IOException {
    clusters.add(own);
    Path scratch = Files.createTempDirectory("flink-verify-adopt");
    active.closeAfterRun(() -> Folders.delete(scratch));
    return new Cluster(
        own,
        // A batch job's tasks take turns in whatever slots there are.
        graph.getJobType() == JobType.BATCH ? Integer.MAX_VALUE : slotsFor(graph, own),
        scratch,
        "Give the test's own cluster more slots, or lower the parallelism.",
        () -> {});
  }

  private static boolean hasOnlyItsSlotsParallelism(
      StreamGraph graph, StreamExecutionEnvironment environment, MiniCluster own) {
    return DefaultParallelism.holdsFor(environment)
        && OwnClusters.slots(own) == 1
        && !own.getConfiguration().contains(CoreOptions.DEFAULT_PARALLELISM)
        && (graph.getJobType() == JobType.BATCH || OwnClusters.canDivideSlots(own, graph));
  }

  /**
   * How many slots the test's jobs can have. They are divided only in a run that needs more than
   * the test does, so any other finds the cluster as the test has made it.
   */
  private int slotsFor(StreamGraph graph, MiniCluster own) {
    int slots = OwnClusters.slots(own);
    int widest =
        graph.getStreamNodes().stream().mapToInt(StreamNode::getParallelism).max().orElse(1);
    if (!OwnClusters.canDivideSlots(own, graph)
        || (widest > slots && !DefaultParallelism.isRaised())) {
      return slots;
    }
    Observation observed = run.request().observed();
    long groups =
        graph.getStreamNodes().stream().map(StreamNode::getSlotSharingGroup).distinct().count();
    // Its jobs may run side by side, and each of their groups had a slot at least.
    int shares =
        (int)
            Math.min(
                slots,
                groups
                    * (observed == null
                        ? run.jobs().size() + 1
                        : Math.max(1, observed.jobs().size())));
    int parts = -Math.floorDiv(-shares * Condition.Rescale.HIGHER.apply(widest), slots);
    boolean rescales =
        run.request().condition().crashes().stream()
            .anyMatch(crash -> crash.rescale() == Condition.Rescale.HIGHER);
    if (parts > 1 && (rescales || DefaultParallelism.isRaised())) {
      OwnClusters.divideSlots(own, graph, parts);
    }
    return slots * parts;
  }
}
