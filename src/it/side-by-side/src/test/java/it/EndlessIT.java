package it;

import io.github.flinkverify.PipelineTest;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

class EndlessIT {
  @PipelineTest(timeoutSeconds = 1)
  void neverEnds() throws Exception {
    StreamExecutionEnvironment.getExecutionEnvironment()
        .fromSequence(0, Long.MAX_VALUE - 1)
        .filter(number -> number < 0)
        .executeAndCollect(1);
  }
}
