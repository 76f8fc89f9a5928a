package io.github.flinkverify.datastream.internal.cluster;

import io.github.flinkverify.datastream.internal.flink.Clusters;
import io.github.flinkverify.datastream.internal.rpc.LocalRpcSystem;
import io.github.flinkverify.internal.system.Threads;
import java.util.Map;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.util.Reference;

/** Spares a cluster the waits and messages that serve only one whose parts are on many machines. */
public final class ClusterTuning {
  private static final Map<String, String> NO_WAITS =
      Map.of(
          // These wait for more requests to arrive, which costs each job tens of milliseconds.
          "slotmanager.requirement-check.delay", "0",
          "slot.request.max-interval", "0",
          // A task that starts before the one that feeds it asks again after this time.
          "taskmanager.network.request-backoff.initial", "1");

  private ClusterTuning() {}

  /** Starts a cluster. It keeps every option that it was given. */
  public static void start(MiniCluster cluster) throws Exception {
    Clusters.addDefaults(cluster, NO_WAITS);
    boolean direct =
        Clusters.replaceRpc(
            cluster,
            () ->
                Reference.owned(
                    new LocalRpcSystem(task -> Threads.daemon("flink-verify-rpc", task))));
    cluster.start();
    if (direct) {
      Clusters.shareSystemLoader(cluster);
    }
  }
}
