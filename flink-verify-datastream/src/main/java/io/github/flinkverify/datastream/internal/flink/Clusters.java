package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.spi.SetupException;
import java.io.Closeable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.UnmodifiableConfiguration;
import org.apache.flink.runtime.dispatcher.Dispatcher;
import org.apache.flink.runtime.execution.librarycache.BlobLibraryCacheManager;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ViewUpdater;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.RpcServiceSharing;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.taskexecutor.TaskExecutor;
import org.apache.flink.runtime.taskexecutor.slot.TaskSlotTableImpl;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.Reference;

/** The inside of a cluster, which a MiniCluster has no option or method for. */
public final class Clusters {

  private static final int GRAPHS_KEPT = 64;

  private static final FlinkClass CLUSTER = FlinkClass.of(MiniCluster.class);
  private static final FlinkField<Object> RPC = CLUSTER.field("commonRpcService");
  private static final FlinkField<Supplier<Reference<RpcSystem>>> RPC_SYSTEM =
      CLUSTER.field("rpcSystemSupplier");
  private static final FlinkField<MiniClusterConfiguration> SETUP =
      CLUSTER.field("miniClusterConfiguration");
  private static final FlinkField<Configuration> OPTIONS =
      FlinkClass.of(MiniClusterConfiguration.class).field("configuration");
  private static final FlinkField<Object> SLOTS =
      FlinkClass.of(TaskExecutor.class).field("taskSlotTable");
  private static final FlinkField<Integer> PAGE_SIZE =
      FlinkClass.of(TaskSlotTableImpl.class).field("memoryPageSize");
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

  /** Gives a cluster that has not started the options that it does not set itself. */
  public static void addDefaults(MiniCluster cluster, Map<String, String> defaults) {
    Configuration options = Configuration.fromMap(defaults);
    options.addAll(cluster.getConfiguration());
    OPTIONS.set(SETUP.get(cluster), new UnmodifiableConfiguration(options));
  }

  /**
   * Replaces the RPC system of a cluster that has not started, and returns false if it cannot: when
   * its components are to have ports of their own.
   */
  public static boolean replaceRpc(MiniCluster cluster, Supplier<Reference<RpcSystem>> system) {
    boolean shared = SETUP.get(cluster).getRpcServiceSharing() == RpcServiceSharing.SHARED;
    if (shared) {
      RPC_SYSTEM.set(cluster, system);
    }
    return shared;
  }

  /**
   * Stops serving metrics over REST, which takes a message for each of a task's hundred. Reporters
   * still get them.
   */
  public static void stopMetricQueries(MiniCluster cluster) {
    QUERY_SERVICE.set(METRICS.get(cluster), null);
  }

  /**
   * Has jobs with no jars use the system's class loader, as the job manager does. A loader for each
   * job would look up every class afresh.
   */
  public static void shareSystemLoader(MiniCluster cluster) {
    taskExecutors(cluster).forEach(it -> WRAPS_SYSTEM_LOADER.set(LIBRARIES.get(it), true));
  }

  /**
   * Sizes the pages of managed memory apart from the network's buffers, with which they share an
   * option.
   */
  public static void setPageSize(MiniCluster cluster, int bytes) {
    taskExecutors(cluster).forEach(it -> PAGE_SIZE.set(SLOTS.get(it), bytes));
  }

  private static Stream<RpcEndpoint> taskExecutors(MiniCluster cluster) {
    return components(cluster).stream().filter(TaskExecutor.class::isInstance);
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
