package io.github.flinkverify.adopt.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.List;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;

/** Looks into a cluster that a test has started. */
public final class ClusterSlots {

  private ClusterSlots() {}

  /** All its slots. The public overview counts only those that have registered so far. */
  public static int slots(MiniCluster cluster) {
    List<?> taskManagers = Reflect.get(cluster, "taskManagers");
    return taskManagers.size() * cluster.getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS);
  }
}
