package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvocationsIT {
  @PipelineTest
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void exitsOnTwo(int n) throws Exception {
    if (n == 2) {
      Runtime.getRuntime().halt(0);
    }
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
