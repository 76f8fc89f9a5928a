package it;

import java.util.List;
import org.apache.flink.api.connector.dsv2.DataStreamV2SinkUtils;
import org.apache.flink.api.connector.dsv2.DataStreamV2SourceUtils;
import org.apache.flink.datastream.api.ExecutionEnvironment;
import org.apache.flink.datastream.impl.ExecutionEnvironmentImpl;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;

class UnwatchableTest {
  @Test
  void usesDataStreamV2() throws Exception {
    ExecutionEnvironment env = ExecutionEnvironment.getInstance();
    ((ExecutionEnvironmentImpl) env).getConfiguration().addAll(Jobs.loopback());
    env.fromSource(DataStreamV2SourceUtils.fromData(List.of(1, 2)), "numbers")
        .toSink(DataStreamV2SinkUtils.wrapSink(new DiscardingSink<>()));
    env.execute("v2");
  }

  @Test
  void configuresItsCluster() throws Exception {
    Jobs.assertSums(
        StreamExecutionEnvironment.getExecutionEnvironment(Jobs.loopback()), Jobs.AMPLE);
  }
}
