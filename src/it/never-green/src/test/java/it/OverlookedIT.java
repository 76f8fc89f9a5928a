package it;

import io.github.flinkverify.PipelineTest;

class OverlookedIT {
  @PipelineTest
  private void hidden() {}

  class Inner {
    @PipelineTest
    void unreached() {}
  }
}
