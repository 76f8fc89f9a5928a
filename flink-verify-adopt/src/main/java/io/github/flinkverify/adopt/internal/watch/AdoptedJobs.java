package io.github.flinkverify.adopt.internal.watch;

import io.github.flinkverify.Check;
import io.github.flinkverify.adopt.internal.flink.OwnClusters;
import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.run.WatchedJob;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.observation.Omission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * The watched jobs of one run of a test, and what the test does to the clusters that they are on.
 */
final class AdoptedJobs {
  private static final String NEEDS_ITS_ID =
      "the test uses a cluster client, and a restore would give its job another id";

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
  JobClient start(StreamGraph graph, @Nullable MiniCluster own) throws Exception {
    cleaningUp = false;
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

  void asked(@Nullable MiniCluster cluster, @Nullable JobID job) {
    boolean byTheTest =
        cluster == null
            ? !clusters.isEmpty()
            : clusters.contains(cluster) && (job == null || isTheTestsCopy(job));
    if (byTheTest && !cleaningUp && !usesClient) {
      usesClient = true;
      run.report(Omission.unsupported(Check.RECOVERY, NEEDS_ITS_ID));
      run.report(Omission.unsupported(Check.UPGRADE, NEEDS_ITS_ID));
      noticeFailures();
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
        graph.getJobType() == JobType.BATCH ? Integer.MAX_VALUE : OwnClusters.slots(own),
        scratch,
        "Give the test's own cluster more slots, or lower the parallelism.",
        () -> {});
  }
}
