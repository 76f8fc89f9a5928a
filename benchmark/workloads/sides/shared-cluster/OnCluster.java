package workload;

import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.test.util.MiniClusterWithClientResource;
import org.junit.jupiter.api.BeforeAll;

/** One cluster for every class, which is never stopped: Failsafe's fastest arrangement. */
abstract class OnCluster {

  private static boolean started;

  @BeforeAll
  static void startOnce() throws Exception {
    if (!started) {
      var slots =
          new MiniClusterResourceConfiguration.Builder()
              .setNumberSlotsPerTaskManager(Integer.getInteger("slots", 2));
      new MiniClusterWithClientResource(slots.build()).before();
      started = true;
    }
  }
}
