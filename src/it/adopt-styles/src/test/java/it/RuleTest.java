package it;

import static org.junit.Assert.assertTrue;

import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.util.MiniClusterWithClientResource;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class RuleTest {

  @Rule
  public final MiniClusterWithClientResource flink =
      new MiniClusterWithClientResource(Jobs.slots(2));

  @Parameterized.Parameter public int delaySeconds;

  private StreamExecutionEnvironment env;

  @Parameterized.Parameters(name = "delay {0}")
  public static List<Integer> delays() {
    return List.of(Jobs.TIGHT, Jobs.AMPLE);
  }

  @Before
  public void makeEnvironment() {
    env = StreamExecutionEnvironment.getExecutionEnvironment();
  }

  /** The job never ends, and the rule takes its cluster away from under it. */
  @Test
  public void abandonsItsJob() throws Exception {
    var endless =
        new DataGeneratorSource<>(
            index -> index, Long.MAX_VALUE, RateLimiterStrategy.perSecond(20), Types.LONG);
    env.fromSource(endless, WatermarkStrategy.noWatermarks(), "endless")
        .setParallelism(1)
        .filter(any -> false);
    var sums = Jobs.sums(env, delaySeconds).collectAsync();
    env.executeAsync();
    assertTrue(sums.next() >= 100);
  }
}
