package io.github.flinkverify.adopt.internal.watch;

import io.github.flinkverify.Check;
import io.github.flinkverify.adopt.internal.flink.ClusterSlots;
import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.run.WatchedJob;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Omission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.jspecify.annotations.Nullable;

/** The observed jobs of one run of a test. */
public final class ObservedJobs {

  private static final String NEEDS_ITS_ID =
      "the test uses a cluster client, and a restore would give its job another id";

  private final ActiveRun active;
  private final FlinkRun run;
  private final Set<MiniCluster> clusters = new CopyOnWriteArraySet<>();
  private volatile int parallelism = 1;
  private volatile boolean usesClient;

  ObservedJobs(ActiveRun active) {
    this.active = active;
    this.run = active.run(FlinkRun.class);
  }

  /** The highest parallelism of any operator, as the test set it. */
  public int parallelism() {
    return parallelism;
  }

  /** Ends the run, given the test's failure if it had one. */
  public FinishedRun finish(@Nullable Throwable failure) {
    if (usesClient) {
      run.report(Omission.unsupported(Check.RECOVERY, NEEDS_ITS_ID));
      run.report(Omission.unsupported(Check.UPGRADE, NEEDS_ITS_ID));
      // The client may have shown the test a failure that it expected.
      run.jobs().forEach(WatchedJob::notice);
    }
    return active.finish(failure);
  }

  static int parallelismOf(StreamGraph graph) {
    return graph.getStreamNodes().stream().mapToInt(StreamNode::getParallelism).max().orElse(1);
  }

  /** Starts a job on the test's own cluster or, if it has none, on the shared one. */
  synchronized JobClient start(StreamGraph graph, @Nullable MiniCluster own) throws Exception {
    ExecutionConfig config = graph.getExecutionConfig();
    int jobWide = config.getParallelism();
    boolean reusesObjects = config.isObjectReuseEnabled();
    RunRequest request = active.request();
    boolean serial = request.observed() != null && request.parallelism() == 1;
    parallelism = Math.max(parallelism, parallelismOf(graph));
    try {
      if (serial) {
        config.setParallelism(1);
        graph.getStreamNodes().forEach(node -> graph.setParallelism(node.getId(), 1));
      }
      if (own == null) {
        return run.environment(new Configuration()).executeAsync(graph);
      }
      Cluster cluster = describe(own, graph);
      return run.environment(new Configuration(), () -> cluster).executeAsync(graph);
    } finally {
      // The graph shares these with an environment that may serve further tests.
      config.setParallelism(jobWide);
      if (reusesObjects) {
        config.enableObjectReuse();
      }
    }
  }

  void asked(@Nullable MiniCluster cluster) {
    if (cluster == null ? !clusters.isEmpty() : clusters.contains(cluster)) {
      usesClient = true;
    }
  }

  void endOn(MiniCluster cluster) {
    run.endJobsOn(cluster);
  }

  private Cluster describe(MiniCluster own, StreamGraph graph) throws IOException {
    clusters.add(own);
    Path scratch = Files.createTempDirectory("flink-verify-adopt");
    active.closeAfterRun(() -> Folders.delete(scratch));
    return new Cluster(
        own,
        // A batch job's tasks take turns in whatever slots there are.
        graph.getJobType() == JobType.BATCH ? Integer.MAX_VALUE : ClusterSlots.slots(own),
        scratch,
        "Give the test's own cluster more slots, or lower the parallelism.",
        () -> {});
  }
}
