package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;

class AnyIT {
  @PipelineTest
  void runs() throws Exception {
    getExecutionEnvironment().fromElements(1, 2).executeAndCollect(2);
  }
}
