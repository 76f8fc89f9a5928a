package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.api.BeforeAll;

class SetUpIT {
  @BeforeAll
  static void exit() {
    System.exit(3);
  }

  @PipelineTest
  void neverBegins() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
