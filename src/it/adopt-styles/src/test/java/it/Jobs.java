package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Jobs with faults that a plain run does not show. */
final class Jobs {

  static final int TIGHT = 0;
  static final int AMPLE = 5;

  private Jobs() {}

  static Configuration loopback() {
    Configuration options = new Configuration();
    List.of("jobmanager.bind-host", "taskmanager.bind-host", "rest.bind-address")
        .forEach(name -> options.setString(name, "localhost"));
    options.setString("rest.bind-port", "0");
    return options;
  }

  static MiniClusterResourceConfiguration slots(int slots) {
    return new MiniClusterResourceConfiguration.Builder()
        .setConfiguration(loopback())
        .setNumberSlotsPerTaskManager(slots)
        .build();
  }

  /** Sums the timestamps in each second. One of them comes almost three seconds behind. */
  static DataStream<Long> sums(StreamExecutionEnvironment env, int delaySeconds) {
    return env.fromData(100L, 1100L, 3100L, 200L, 4100L, 20_100L)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Long>forBoundedOutOfOrderness(Duration.ofSeconds(delaySeconds))
                .withTimestampAssigner((time, previous) -> time))
        .keyBy(time -> 0)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(1)))
        .reduce(Long::sum)
        .uid("sum");
  }

  static void assertSums(StreamExecutionEnvironment env, int delaySeconds) throws Exception {
    assertEquals(
        List.of(300L, 1100L, 3100L, 4100L, 20_100L), sums(env, delaySeconds).executeAndCollect(9));
  }

  /** Numbers records with a field that no checkpoint holds. */
  static void assertNumbering(StreamExecutionEnvironment env) throws Exception {
    assertEquals(
        LongStream.rangeClosed(1, 8).boxed().toList(),
        env.fromData(1, 2, 3, 4, 5, 6, 7, 8)
            .map(new Counter())
            .setParallelism(1)
            .executeAndCollect(9));
  }

  /** Drops repeats within each instance, which is enough only if there is one. */
  static void assertDistinct(StreamExecutionEnvironment env) throws Exception {
    assertEquals(List.of(7), env.fromData(7, 7, 7, 7).filter(new FirstOnly()).executeAndCollect(9));
  }

  private static final class Counter implements MapFunction<Integer, Long> {
    private long count;

    @Override
    public Long map(Integer value) {
      return ++count;
    }
  }

  private static final class FirstOnly implements FilterFunction<Integer> {
    private final Set<Integer> seen = new HashSet<>();

    @Override
    public boolean filter(Integer value) {
      return seen.add(value);
    }
  }
}
