package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.util.List;

class ValueIT {
  @PipelineTest
  void addsOne() throws Exception {
    assertEquals(
        List.of(2, 2, 2),
        getExecutionEnvironment().fromData(1, 1, 1).map(Value::next).executeAndCollect(3));
  }
}
