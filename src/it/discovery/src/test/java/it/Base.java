package it;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.api.Nested;

abstract class Base {
  @PipelineTest
  void inherited() throws Exception {
    Jobs.run();
  }

  @Nested
  class Shared {
    @PipelineTest
    void inheritedAndNested() throws Exception {
      Jobs.run();
    }
  }
}
