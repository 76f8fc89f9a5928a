package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.taskexecutor.TaskExecutor;

/** The inside of the shared cluster, which a MiniCluster has no option or method for. */
public final class Clusters {

  private static final int GRAPHS_KEPT = 64;

  private Clusters() {}

  /** Its dispatcher, task executors, job masters and the like. */
  static List<Object> components(MiniCluster cluster) {
    Map<?, ?> hosted = Reflect.get(Reflect.get(cluster, "commonRpcService"), "all");
    return hosted.values().stream().map(host -> Reflect.<Object>get(host, "target")).toList();
  }

  /**
   * Turns off what costs every job time, and serves only a cluster with a web page and job jars.
   */
  public static void trim(MiniCluster cluster) {
    // It is told of each of a task's hundred metrics by a message. Reporters do not need it.
    Reflect.set(Reflect.get(cluster, "metricRegistry"), "queryService", null);
    for (Object component : components(cluster)) {
      if (component instanceof TaskExecutor) {
        // As the job manager does. A loader for each job would look up every class afresh.
        Reflect.set(Reflect.get(component, "libraryCacheManager"), "wrapsSystemClassLoader", true);
      }
    }
  }

  /**
   * Lets go of jobs that have ended. The cluster would keep their graphs for ever, and their tasks
   * until its metrics are next updated, by when the collector has had to copy them.
   */
  public static void forgetEndedJobs(MiniCluster cluster) {
    Object views = Reflect.find(Reflect.find(cluster, "metricRegistry"), "viewUpdater");
    if (views != null) {
      synchronized (Reflect.<Object>get(views, "lock")) {
        Set<Object> added = Reflect.get(views, "toAdd");
        Reflect.<Set<Object>>get(views, "toRemove").removeIf(added::remove);
      }
    }
    for (Object component : components(cluster)) {
      Object graphs =
          Reflect.find(
              Reflect.find(component, "executionGraphInfoStore"),
              "serializableExecutionGraphInfos");
      Object cache =
          graphs != null
              ? graphs
              : Reflect.find(
                  Reflect.find(component, "archivedApplicationStore"), "archivedApplicationCache");
      if (cache != null && Reflect.<Map<?, ?>>get(cache, "localCache").size() > GRAPHS_KEPT) {
        Reflect.<Map<?, ?>>get(cache, "localCache").clear();
      }
    }
  }
}
