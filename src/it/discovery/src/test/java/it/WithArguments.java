package it;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"EU", "US"})
record WithArguments(String region) {
  @PipelineTest
  void counts() throws Exception {
    Jobs.run();
  }

  @PipelineTest
  void other() throws Exception {
    Jobs.run();
  }
}
