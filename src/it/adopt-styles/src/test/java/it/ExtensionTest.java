package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.InjectClusterClient;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExtensionTest {

  @RegisterExtension
  static final MiniClusterExtension FLINK = new MiniClusterExtension(Jobs.slots(2));

  private StreamExecutionEnvironment env;

  @BeforeEach
  void makeEnvironment() {
    env = StreamExecutionEnvironment.getExecutionEnvironment();
  }

  @Test
  void faulty() throws Exception {
    Jobs.assertSums(env, Jobs.TIGHT);
  }

  @Test
  void sound() throws Exception {
    Jobs.assertSums(env, Jobs.AMPLE);
  }

  @Test
  void followsItsJobById(@InjectClusterClient RestClusterClient<?> client) throws Exception {
    Jobs.sums(env, Jobs.AMPLE);
    JobID id = env.executeAsync().getJobID();
    client.requestJobResult(id).get();
    assertEquals(JobStatus.FINISHED, client.getJobStatus(id).get());
  }

  @Test
  void submitsAGraph(@InjectClusterClient ClusterClient<?> client) throws Exception {
    Jobs.sums(env, Jobs.TIGHT);
    JobID id = client.submitJob(env.getStreamGraph().getJobGraph()).get();
    client.requestJobResult(id).get();
    assertEquals(JobStatus.FINISHED, client.getJobStatus(id).get());
  }
}
