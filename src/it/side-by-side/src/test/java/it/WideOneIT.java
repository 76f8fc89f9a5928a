package it;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** It takes nearly all the slots that one test may, and so does the class beside it. */
class WideOneIT {
  @PipelineTest(parallelism = 12)
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void sums(int round) throws Exception {
    Jobs.run(this);
  }
}
