package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.api.AfterAll;

class BrokenTearDownIT {
  @AfterAll
  static void close() {
    throw new IllegalStateException("still open");
  }

  @PipelineTest
  void runs() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
