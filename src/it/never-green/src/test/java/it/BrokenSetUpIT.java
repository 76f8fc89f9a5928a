package it;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.api.BeforeAll;

class BrokenSetUpIT {
  @BeforeAll
  static void connect() {
    throw new IllegalStateException("no database");
  }

  @PipelineTest
  void neverBegins() {}
}
