package it;

import io.github.flinkverify.PipelineTest;

class AnyName {
  @PipelineTest
  void runs() throws Exception {
    Jobs.run();
  }
}
