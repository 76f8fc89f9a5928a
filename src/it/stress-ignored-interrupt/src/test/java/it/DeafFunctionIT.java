package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.MethodName.class)
class DeafFunctionIT {
  @PipelineTest
  void first() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest(timeoutSeconds = 2)
  void second() throws Exception {
    getExecutionEnvironment()
        .fromData(1)
        .map(n -> {
          new Semaphore(0).acquireUninterruptibly();
          return n;
        })
        .executeAndCollect(1);
  }

  @PipelineTest
  void third() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
