package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

final class Jobs {
  private Jobs() {}

  static void run() throws Exception {
    assertEquals(
        3,
        StreamExecutionEnvironment.getExecutionEnvironment()
            .fromData(1, 2, 3)
            .executeAndCollect(10)
            .size());
  }
}
