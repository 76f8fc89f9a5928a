package it;

import io.github.flinkverify.PipelineTest;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeAll;

class HangingIT {
  @BeforeAll
  static void connect() {
    new Semaphore(0).acquireUninterruptibly();
  }

  @PipelineTest
  void neverBegins() {}
}
