package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import java.util.concurrent.CyclicBarrier;

/** Passes only while the other class runs too. */
class MeetingHostIT {
  static final CyclicBarrier BOTH = new CyclicBarrier(2);

  @PipelineTest(timeoutSeconds = 30)
  void meets() throws Exception {
    BOTH.await();
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
