package it;

import io.github.flinkverify.PipelineTest;

class WideTwoIT {
  @PipelineTest(parallelism = 12)
  void sums() throws Exception {
    Jobs.run(this);
  }
}
