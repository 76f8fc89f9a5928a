package io.github.flinkverify.adopt.internal.flink;

import static java.util.stream.Collectors.toMap;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkField;
import io.github.flinkverify.datastream.internal.flink.FlinkNames;
import java.util.List;
import java.util.Objects;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.runtime.clusterframework.types.ResourceProfile;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.taskexecutor.TaskExecutorResourceUtils;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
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

  static final FlinkClass TEST_ENVIRONMENT =
      FlinkClass.optional("org.apache.flink.streaming.util.TestStreamEnvironment");

  @Override
  public List<Class<?>> declaring() {
    return List.of(OwnClusters.class);
  }

  /** All of a cluster's slots. */
  public static int slots(MiniCluster cluster) {
    return TASK_MANAGERS.get(cluster).size()
        * cluster.getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS);
  }

  /** Whether an environment is one of those that Flink's test utilities tie to a cluster. */
  public static boolean isTestEnvironment(Object environment) {
    return TEST_ENVIRONMENT.isInstance(environment);
  }

  /**
   * Whether a job can ask for a part of a slot. The adaptive scheduler takes only whole ones, and a
   * job that states its resources keeps them.
   */
  public static boolean canDivideSlots(MiniCluster cluster, StreamGraph graph) {
    Configuration options = cluster.getConfiguration();
    return options.get(JobManagerOptions.SCHEDULER) != JobManagerOptions.SchedulerType.Adaptive
        && !options.contains(JobManagerOptions.SCHEDULER_MODE)
        && !graph.hasFineGrainedResource();
  }

  /**
   * Has a job ask for slots of a fraction of the cluster's own size. No task manager can be added,
   * since a cluster that has started with one has no network between them.
   */
  public static void divideSlots(MiniCluster cluster, StreamGraph graph, int parts) {
    Configuration options = new Configuration(cluster.getConfiguration());
    ResourceProfile part =
        TaskExecutorResourceUtils.generateDefaultSlotResourceProfile(
            TaskExecutorResourceUtils.resourceSpecFromConfigForLocalExecution(options),
            parts * options.get(TaskManagerOptions.NUM_TASK_SLOTS));
    graph.setSlotSharingGroupResource(
        graph.getStreamNodes().stream()
            .map(StreamNode::getSlotSharingGroup)
            .filter(Objects::nonNull)
            .distinct()
            .collect(toMap(group -> group, group -> part)));
  }

  static @Nullable MiniCluster of(PipelineExecutor executor) {
    return EXECUTORS_CLUSTER.ifIn(executor);
  }
}
