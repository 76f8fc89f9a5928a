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
      var twoSlots = new MiniClusterResourceConfiguration.Builder().setNumberSlotsPerTaskManager(2);
      new MiniClusterWithClientResource(twoSlots.build()).before();
      started = true;
    }
  }
}
