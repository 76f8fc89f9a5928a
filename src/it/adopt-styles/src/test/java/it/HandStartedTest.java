package it;

import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.junit.jupiter.api.Test;

class HandStartedTest {

  @Test
  void faulty() throws Exception {
    try (MiniCluster cluster = start()) {
      Jobs.assertSums(new TestStreamEnvironment(cluster, 2), Jobs.TIGHT);
    }
  }

  @Test
  void sound() throws Exception {
    try (MiniCluster cluster = start()) {
      TestStreamEnvironment.setAsContext(cluster, 2);
      Jobs.assertSums(StreamExecutionEnvironment.getExecutionEnvironment(), Jobs.AMPLE);
    } finally {
      TestStreamEnvironment.unsetAsContext();
    }
  }

  private static MiniCluster start() throws Exception {
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Jobs.loopback())
                .setNumSlotsPerTaskManager(3)
                .build());
    cluster.start();
    return cluster;
  }
}
