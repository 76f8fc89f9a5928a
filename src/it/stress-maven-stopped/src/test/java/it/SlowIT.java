package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.MethodName.class)
class SlowIT {
  @PipelineTest
  void first() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void second() throws Exception {
    new Semaphore(0).acquire();
  }

  @PipelineTest
  void third() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
