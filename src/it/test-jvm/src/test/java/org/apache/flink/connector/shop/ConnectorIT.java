package org.apache.flink.connector.shop;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.flinkverify.PipelineTest;
import org.apache.flink.runtime.minicluster.MiniCluster;

class ConnectorIT {
  @PipelineTest
  void hasItsAssertionsOn() throws Exception {
    assertTrue(ConnectorIT.class.desiredAssertionStatus());
    assertFalse(MiniCluster.class.desiredAssertionStatus());
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
