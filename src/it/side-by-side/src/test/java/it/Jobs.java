package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

final class Jobs {
  private Jobs() {}

  /** Runs a keyed job, and says so if that was on a thread of JUnit's pool. */
  static void run(Object test) throws Exception {
    if (Stream.of(new Throwable().getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".ForkJoinWorkerThread"))) {
      System.out.println(test.getClass().getSimpleName() + " ran in a pool");
    }
    assertEquals(
        100,
        StreamExecutionEnvironment.getExecutionEnvironment()
            .fromSequence(1, 100)
            .keyBy(number -> number % 10)
            .reduce(Long::sum)
            .uid("sums")
            .executeAndCollect(200)
            .size());
  }
}
