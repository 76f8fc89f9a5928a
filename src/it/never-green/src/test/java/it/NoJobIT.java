package it;

import io.github.flinkverify.PipelineTest;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

class NoJobIT {
  @PipelineTest
  void neverExecutes() {
    StreamExecutionEnvironment.getExecutionEnvironment().fromData(1).print();
  }

  @PipelineTest
  void ownEnvironment() throws Exception {
    StreamExecutionEnvironment.createLocalEnvironment(1).fromData(1).executeAndCollect(1);
  }
}
