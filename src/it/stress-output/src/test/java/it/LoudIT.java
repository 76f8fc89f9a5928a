package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.MethodName.class)
class LoudIT {
  @PipelineTest
  void first() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void second() throws Exception {
    byte[] megabyte = ("x".repeat(1023) + "\n").repeat(1024).getBytes();
    for (int i = 0; i < 1024; i++) {
      System.out.write(megabyte);
    }
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void third() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
