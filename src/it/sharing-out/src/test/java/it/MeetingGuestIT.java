package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;

class MeetingGuestIT {
  @PipelineTest(timeoutSeconds = 30)
  void meets() throws Exception {
    MeetingHostIT.BOTH.await();
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
