package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.util.List;

class SecondIT {
  @PipelineTest
  void addsTax() throws Exception {
    assertEquals(
        List.of(120),
        getExecutionEnvironment().fromData(100).map(Checkout::total).executeAndCollect(1));
  }
}
