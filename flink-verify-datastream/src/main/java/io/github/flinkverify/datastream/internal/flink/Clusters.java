package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.spi.SetupException;
import java.io.Closeable;
import java.util.List;
import java.util.Set;
import org.apache.flink.runtime.dispatcher.Dispatcher;
import org.apache.flink.runtime.execution.librarycache.BlobLibraryCacheManager;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ViewUpdater;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.taskexecutor.TaskExecutor;
import org.apache.flink.util.IOUtils;

/** The inside of the shared cluster, which a MiniCluster has no option or method for. */
public final class Clusters {

  private static final int GRAPHS_KEPT = 64;

  private static final FlinkClass CLUSTER = FlinkClass.of(MiniCluster.class);
  private static final FlinkField<Object> RPC = CLUSTER.field("commonRpcService");
  private static final FlinkField<Object> METRICS = CLUSTER.field("metricRegistry");
  private static final FlinkClass REGISTRY = FlinkClass.of(MetricRegistryImpl.class);
  private static final FlinkField<Object> QUERY_SERVICE = REGISTRY.field("queryService");
  private static final FlinkField<Object> VIEWS = REGISTRY.field("viewUpdater");
  private static final FlinkClass UPDATER = FlinkClass.of(ViewUpdater.class);
  private static final FlinkField<Object> VIEWS_LOCK = UPDATER.field("lock");
  private static final FlinkField<Set<Object>> VIEWS_TO_ADD = UPDATER.field("toAdd");
  private static final FlinkField<Set<Object>> VIEWS_TO_REMOVE = UPDATER.field("toRemove");
  static final FlinkField<Object> LIBRARIES =
      FlinkClass.of(TaskExecutor.class).field("libraryCacheManager");
  private static final FlinkField<Boolean> WRAPS_SYSTEM_LOADER =
      FlinkClass.of(BlobLibraryCacheManager.class).field("wrapsSystemClassLoader");
  private static final FlinkField<Closeable> ARCHIVE =
      FlinkClass.of(Dispatcher.class)
          .field(
              FlinkVersion.isAtLeast("2.3")
                  ? "archivedApplicationStore"
                  : "executionGraphInfoStore");
  private static final FlinkMethod<Integer> ARCHIVE_SIZE =
      FlinkClass.moved(
              "runtime.dispatcher.MemoryExecutionGraphInfoStore",
              "2.3",
              "runtime.dispatcher.MemoryArchivedApplicationStore")
          .method("size", 0);

  private Clusters() {}

  /** An RPC service that can list what it hosts. */
  public interface Host {
    /** The dispatcher, task executors, job masters and the like. */
    List<RpcEndpoint> components();
  }

  static List<RpcEndpoint> components(MiniCluster cluster) {
    if (RPC.get(cluster) instanceof Host host) {
      return host.components();
    }
    throw new SetupException("A test's own cluster cannot load classes that have been reloaded.");
  }

  /**
   * Turns off what costs every job time, and serves only a cluster with a web page and job jars.
   */
  public static void trim(MiniCluster cluster) {
    // It is told of each of a task's hundred metrics by a message. Reporters do not need it.
    QUERY_SERVICE.set(METRICS.get(cluster), null);
    for (Object component : components(cluster)) {
      if (component instanceof TaskExecutor) {
        // As the job manager does. A loader for each job would look up every class afresh.
        WRAPS_SYSTEM_LOADER.set(LIBRARIES.get(component), true);
      }
    }
  }

  /**
   * Lets go of jobs that have ended. The cluster would keep their graphs for ever, and their tasks
   * until its metrics are next updated, by when the collector has had to copy them.
   */
  public static void forgetEndedJobs(MiniCluster cluster) {
    Object views = VIEWS.ifIn(METRICS.getNullable(cluster));
    if (views != null) {
      synchronized (VIEWS_LOCK.get(views)) {
        VIEWS_TO_REMOVE.get(views).removeIf(VIEWS_TO_ADD.get(views)::remove);
      }
    }
    for (Object component : components(cluster)) {
      Closeable archive = ARCHIVE.ifIn(component);
      if (archive != null && ARCHIVE_SIZE.call(archive) > GRAPHS_KEPT) {
        // An archive in memory only empties itself, and goes on working.
        IOUtils.closeQuietly(archive);
      }
    }
  }
}
