package workload;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.test.util.MiniClusterWithClientResource;
import org.junit.jupiter.api.BeforeAll;

/** One cluster for every class, which is never stopped: Failsafe's fastest arrangement. */
abstract class OnCluster {

  private static boolean started;

  @BeforeAll
  static void startOnce() throws Exception {
    if (!started) {
      int slots = Integer.getInteger("slots", 2);
      // The default of 64 MB has too few buffers for the widest job.
      String network = Math.max(64, slots * slots / 2) + "mb";
      Configuration options =
          Configuration.fromMap(
              Map.of(
                  "taskmanager.memory.network.min",
                  network,
                  "taskmanager.memory.network.max",
                  network));
      new MiniClusterWithClientResource(
              new MiniClusterResourceConfiguration.Builder()
                  .setConfiguration(options)
                  .setNumberSlotsPerTaskManager(slots)
                  .build())
          .before();
      started = true;
    }
  }
}
