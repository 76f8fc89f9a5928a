package io.github.flinkverify.datastream.internal.cluster;

import io.github.flinkverify.datastream.internal.flink.Clusters;
import io.github.flinkverify.datastream.internal.flink.FlinkNames;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.jspecify.annotations.Nullable;

/**
 * Starts a cluster when it is first wanted, and keeps it for as long as the settings stay the same.
 */
public final class SharedCluster {

  private static final int STOP_SECONDS = 10;

  private @Nullable CompletableFuture<Cluster> current;
  private final List<Cluster> retired = new ArrayList<>();
  private List<Object> shape = List.of();

  /** The cluster for some settings. It starts on another thread, while the test builds its job. */
  public synchronized CompletableFuture<Cluster> get(Settings settings) {
    List<Object> wanted =
        List.of(
            settings.taskManagers(),
            settings.slots(),
            settings.concurrentClasses(),
            settings.options("flink"));
    if (!wanted.equals(shape)) {
      stop();
      shape = wanted;
    }
    if (current == null) {
      current =
          CompletableFuture.supplyAsync(
              () -> start(settings), task -> Threads.daemon("flink-verify-cluster", task).start());
    }
    return current;
  }

  /** Frees what the cluster still holds of earlier tests. */
  public synchronized void tidy() {
    if (current != null && current.isDone() && !current.isCompletedExceptionally()) {
      Clusters.forgetEndedJobs(current.join().flink());
    }
  }

  /** Stops every cluster that has started, and deletes its files. */
  public synchronized void stop() {
    retire();
    retired.forEach(SharedCluster::close);
    retired.clear();
  }

  // It is not stopped yet, since other tests may still have jobs on it.
  private synchronized void retire() {
    Cluster cluster = current == null ? null : current.exceptionally(failure -> null).join();
    current = null;
    if (cluster != null) {
      retired.add(cluster);
    }
  }

  private Cluster start(Settings settings) {
    // The names are looked up while the cluster starts. What is missing is thrown by the second
    // call.
    CompletableFuture.runAsync(
        FlinkNames::resolve, task -> Threads.daemon("flink-verify-adapter", task).start());
    try {
      Path scratch = Files.createTempDirectory("flink-verify");
      try {
        MiniCluster flink = new MiniCluster(ClusterOptions.of(settings, scratch));
        try {
          ClusterTuning.start(flink);
          FlinkNames.resolve();
          Clusters.stopMetricQueries(flink);
          Clusters.setPageSize(flink, ClusterOptions.pageSize(settings));
        } catch (Exception e) {
          flink.closeAsync();
          throw e;
        }
        return new Cluster(
            flink,
            settings.slots() * settings.taskManagers(),
            scratch,
            "Raise flink-verify.slots or flink-verify.taskManagers, or lower the parallelism.",
            this::retire);
      } catch (Exception e) {
        Folders.delete(scratch);
        throw e;
      }
    } catch (Exception e) {
      throw new SetupException("The shared cluster did not start: " + e.getMessage(), e);
    }
  }

  private static void close(Cluster cluster) {
    cluster
        .flink()
        .closeAsync()
        .completeOnTimeout(null, STOP_SECONDS, TimeUnit.SECONDS)
        .exceptionally(failure -> null)
        .join();
    Folders.tryToDelete(cluster.scratch());
  }
}
