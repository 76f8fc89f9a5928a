package io.github.flinkverify.datastream.checks;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Inputs that the twins share. */
final class Streams {

  /** One event. */
  public record Event(String key, long millis, int value) {}

  private Streams() {}

  /** The test's environment, with options as names and values in turn. */
  static StreamExecutionEnvironment env(String... options) {
    Configuration configuration = new Configuration();
    for (int i = 0; i < options.length; i += 2) {
      configuration.setString(options[i], options[i + 1]);
    }
    return StreamExecutionEnvironment.getExecutionEnvironment(configuration);
  }

  static Event at(long millis) {
    return new Event("k", millis, 1);
  }

  /** One event a second, taking the keys in turn. */
  static List<Event> steady(int count, int keys) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Event("k" + i % keys, i * 1_000L, 1))
        .toList();
  }

  static WatermarkStrategy<Event> within(long millis) {
    return WatermarkStrategy.<Event>forBoundedOutOfOrderness(Duration.ofMillis(millis))
        .withTimestampAssigner((event, previous) -> event.millis());
  }

  static DataStream<Event> timed(List<Event> events) {
    return env().fromData(events).assignTimestampsAndWatermarks(within(0));
  }

  static DataStream<Event> sumPerTenSeconds(DataStream<Event> events) {
    return events
        .keyBy(Event::key)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
        .reduce((a, b) -> new Event(a.key(), a.millis(), a.value() + b.value()))
        .uid("sum");
  }

  static int total(DataStream<Event> events) throws Exception {
    return events.executeAndCollect(100_000).stream().mapToInt(Event::value).sum();
  }
}
