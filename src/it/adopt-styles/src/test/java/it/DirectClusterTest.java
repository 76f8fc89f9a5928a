package it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

class DirectClusterTest {
  @RegisterExtension
  static final MiniClusterExtension FLINK = new MiniClusterExtension(Jobs.slots(2));

  private static final StringBuffer SET_UPS = new StringBuffer();

  @BeforeAll
  static void setUp() {
    SET_UPS.append("once");
  }

  @Test
  void followsItsJobById(@InjectMiniCluster MiniCluster cluster) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    Jobs.sums(env, Jobs.AMPLE);
    JobID id = env.executeAsync().getJobID();
    cluster.requestJobResult(id).get();
    assertEquals(JobStatus.FINISHED, cluster.getJobStatus(id).get());
  }

  @TestFactory
  Stream<DynamicTest> faulty() {
    return Stream.of(
        dynamicTest(
            "numbering",
            () -> {
              assertEquals("once", SET_UPS.toString());
              Jobs.assertNumbering(StreamExecutionEnvironment.getExecutionEnvironment());
            }));
  }
}
