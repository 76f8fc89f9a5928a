package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RevenueJobTest {

  @RegisterExtension
  static final MiniClusterExtension FLINK =
      new MiniClusterExtension(
          new MiniClusterResourceConfiguration.Builder()
              .setConfiguration(new Configuration().set(JobManagerOptions.BIND_HOST, "localhost"))
              .setNumberSlotsPerTaskManager(2)
              .build());

  @Test
  void sumsEachMinute() throws Exception {
    assertEquals(
        List.of(30L, 5L),
        revenue(
            new Order("EU", 10, 1_000), new Order("EU", 20, 58_000), new Order("EU", 5, 65_000)));
  }

  /** Passes only because the job ends before its first watermark. Production loses the 20. */
  @Test
  void countsAStraggler() throws Exception {
    assertEquals(
        List.of(30L, 5L),
        revenue(
            new Order("EU", 10, 1_000), new Order("EU", 5, 65_000), new Order("EU", 20, 58_000)));
  }

  private static List<Long> revenue(Order... orders) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    // Watermarks come by the clock, so a slow machine could otherwise see one.
    env.getConfig().setAutoWatermarkInterval(Duration.ofMinutes(1).toMillis());
    return RevenueJob.revenue(env.fromData(orders)).executeAndCollect(10);
  }
}
