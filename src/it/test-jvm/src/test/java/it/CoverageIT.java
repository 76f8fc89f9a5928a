package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.util.List;

class CoverageIT {
  @PipelineTest
  void covers() throws Exception {
    assertEquals(
        List.of(2), getExecutionEnvironment().fromData(1).map(Doubler::twice).executeAndCollect(1));
  }
}
