package io.github.flinkverify.adopt.internal.flink;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkField;
import io.github.flinkverify.datastream.internal.flink.FlinkNames;
import java.util.List;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.jspecify.annotations.Nullable;

/** Looks into the clusters that a test has started. */
public final class OwnClusters implements FlinkNames.Extension {
  // The public overview counts only the slots that have registered so far.
  static final FlinkField<List<?>> TASK_MANAGERS =
      FlinkClass.of(MiniCluster.class).field("taskManagers");

  // No accessor tells the cluster of a TestStreamEnvironment, or of its executor.
  static final FlinkField<MiniCluster> EXECUTORS_CLUSTER =
      FlinkClass.flink("test.util.MiniClusterPipelineExecutorServiceLoader$MiniClusterExecutor")
          .inLibraryOf("org.apache.flink.streaming.util.TestStreamEnvironment")
          .field("miniCluster");

  @Override
  public List<Class<?>> declaring() {
    return List.of(OwnClusters.class);
  }

  /** All of a cluster's slots. */
  public static int slots(MiniCluster cluster) {
    return TASK_MANAGERS.get(cluster).size()
        * cluster.getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS);
  }

  static @Nullable MiniCluster of(PipelineExecutor executor) {
    return EXECUTORS_CLUSTER.ifIn(executor);
  }
}
