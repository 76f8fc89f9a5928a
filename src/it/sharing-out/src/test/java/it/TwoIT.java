package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import java.nio.file.Files;
import java.nio.file.Path;

class TwoIT {
  @PipelineTest
  void a() throws Exception {
    Files.writeString(
        Path.of("target", ProcessHandle.current().pid() + "." + System.getProperty("run") + "-jvm"),
        "");
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void b() throws Exception {
    Files.writeString(
        Path.of("target", ProcessHandle.current().pid() + "." + System.getProperty("run") + "-jvm"),
        "");
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
