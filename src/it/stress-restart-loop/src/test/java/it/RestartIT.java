package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.MethodName.class)
class RestartIT {
  @PipelineTest
  void first() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest(timeoutSeconds = 3)
  void second() throws Exception {
    Configuration forEver = new Configuration();
    forEver.setString("restart-strategy.type", "fixed-delay");
    forEver.setString("restart-strategy.fixed-delay.attempts", "1000000");
    forEver.setString("restart-strategy.fixed-delay.delay", "50 ms");
    StreamExecutionEnvironment env = getExecutionEnvironment(forEver);
    env.fromData(1)
        .filter(n -> {
          throw new IllegalStateException("poison pill");
        })
        .print();
    env.execute();
  }

  @PipelineTest
  void third() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
