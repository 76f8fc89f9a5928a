package workload;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;

/** Notes what the JVM holds as the tests of all classes go by. */
abstract class Counted extends OnCluster {

  private static final AtomicInteger FINISHED = new AtomicInteger();

  @AfterEach
  void count() throws IOException {
    Figures.resources(FINISHED.incrementAndGet());
  }
}
