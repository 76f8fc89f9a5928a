package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.MethodName.class)
class KilledIT {
  @PipelineTest
  void first() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void second()
      throws
          Exception { // The folder in its command line lets the script see whether it has outlived
    // the build.
    new ProcessBuilder(
            "sh", "-c", "sleep 3; kill -9 $PPID; sleep 600; echo $0", System.getProperty("basedir"))
        .start()
        .waitFor();
  }

  @PipelineTest
  void third() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
