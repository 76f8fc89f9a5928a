package it;

import static java.util.Comparator.comparing;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.test.junit5.InjectClusterClient;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each of these passes on its own cluster, which has no room for a second instance. */
class OneSlotTest {
  @RegisterExtension
  static final MiniClusterExtension FLINK = new MiniClusterExtension(Jobs.slots(1));

  @Test
  void failsInParallel() throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    // Flink sets the parallelism as it compiles a sink, which is not the test's choice.
    env.fromData(1).sinkTo(new DiscardingSink<>());
    Jobs.assertDistinct(env);
  }

  @Test
  void keepsItsParallelism() throws Exception {
    Jobs.assertSums(
        StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(1), Jobs.AMPLE);
  }

  @Test
  void expectsOneInstance() throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    List<Integer> numbers = IntStream.range(0, 8).boxed().toList();
    assertEquals(numbers, env.fromData(numbers).map(n -> n).executeAndCollect(9));
    assertEquals(1, env.getParallelism());
  }

  @Test
  void losesItsCountUnderAClient(@InjectClusterClient ClusterClient<?> client) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    Jobs.assertNumbering(env);
    JobID id =
        Collections.max(client.listJobs().get(), comparing(JobStatusMessage::getStartTime))
            .getJobId();
    client.requestJobResult(id).get();
    assertEquals(JobStatus.FINISHED, client.getJobStatus(id).get());
  }
}
