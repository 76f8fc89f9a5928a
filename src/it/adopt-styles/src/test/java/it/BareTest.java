package it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BareTest {

  private static StreamExecutionEnvironment shared;

  private final StreamExecutionEnvironment env =
      StreamExecutionEnvironment.getExecutionEnvironment();

  @BeforeAll
  static void makeEnvironment() {
    shared = StreamExecutionEnvironment.getExecutionEnvironment();
  }

  @Test
  void faulty() throws Exception {
    Jobs.assertSums(shared, Jobs.TIGHT);
  }

  @Test
  void sound() throws Exception {
    Jobs.assertSums(shared, Jobs.AMPLE);
  }

  @Test
  void failsInParallel() throws Exception {
    Jobs.assertDistinct(env);
  }

  @Test
  void keepsItsParallelism() throws Exception {
    assertEquals(
        List.of(1, 2, 3, 4),
        env.setParallelism(1).fromData(0, 1, 2, 3).map(n -> n + 1).executeAndCollect(9));
  }

  @Test
  void runsLocally() throws Exception {
    Jobs.assertSums(
        StreamExecutionEnvironment.createLocalEnvironment(2, Jobs.loopback()), Jobs.AMPLE);
  }

  @Test
  void getsSurefiresSettings() {
    assertEquals("1", System.getProperty("from.argLine"));
    assertEquals("2", System.getProperty("from.properties"));
    assertEquals("3", System.getenv("FROM_ENVIRONMENT"));
  }

  @Test
  void runsNoJob() {
    assertThrows(IllegalStateException.class, env::execute);
  }
}
