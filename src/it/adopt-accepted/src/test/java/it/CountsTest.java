package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.junit.jupiter.api.Test;

/** Each test loses an event under observation. The second build makes all but one of them worse. */
class CountsTest {

  private static final boolean WORSE = Boolean.getBoolean("worse");

  @Test
  void staysAsItWas() throws Exception {
    assertEquals(List.of(300L, 3100L), sums(100L, 3100L, 200L));
  }

  @Test
  void losesMore() throws Exception {
    assertEquals(2, (WORSE ? sums(100L, 3100L, 200L, 300L) : sums(100L, 3100L, 200L)).size());
  }

  @Test
  void breaksItsAssertion() throws Exception {
    assertEquals(List.of(300L, WORSE ? 0L : 3100L), sums(100L, 3100L, 200L));
  }

  private static List<Long> sums(Long... times) throws Exception {
    Configuration options = Configuration.fromMap(Map.of("jobmanager.bind-host", "localhost"));
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(options);
    // No periodic watermark comes within this interval, however slow the machine is.
    env.getConfig().setAutoWatermarkInterval(Duration.ofHours(1).toMillis());
    return env.fromData(times)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Long>forMonotonousTimestamps()
                .withTimestampAssigner((time, previous) -> time))
        .keyBy(time -> 0)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(1)))
        .reduce(Long::sum)
        .uid("sum")
        .executeAndCollect(9);
  }
}
