package io.github.flinkverify.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random scripts on the real cluster, beside a plain model of tumbling windows and lateness. */
class WindowModelTest {

  private static final long SIZE = 10;
  private static final OutputTag<Event> LATE = new OutputTag<>("late", Types.POJO(Event.class));

  public record Event(int key, long time, int value) {}

  /** What Flink's documentation says of windows, and nothing else. */
  private static final class Model {
    final long lateness;
    final Map<List<Long>, Integer> sums = new HashMap<>();
    final List<Event> fired = new ArrayList<>();
    final List<Event> late = new ArrayList<>();
    long watermark = Long.MIN_VALUE;

    Model(long lateness) {
      this.lateness = lateness;
    }

    void event(Event event) {
      long last = lastOf(event.time());
      if (last + lateness <= watermark) {
        late.add(event);
        return;
      }
      int sum = sums.merge(List.of((long) event.key(), last), event.value(), Integer::sum);
      if (last <= watermark) {
        fired.add(new Event(event.key(), last, sum));
      }
    }

    void watermark(long next) {
      sums.forEach((window, sum) -> {
        if (window.get(1) > watermark && window.get(1) <= next) {
          fired.add(new Event(window.get(0).intValue(), window.get(1), sum));
        }
      });
      watermark = Math.max(watermark, next);
      sums.keySet().removeIf(window -> window.get(1) + lateness <= watermark);
    }
  }

  @PipelineTest
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void everyStepEmitsWhatTheModelDoes(long seed, Pipeline pipeline) {
    Random random = new Random(seed * 7_919);
    Model model = new Model(random.nextInt(3) * 7L);
    long bound = random.nextInt(12);
    boolean scripted = seed % 2 == 0;
    Input<Event> events =
        scripted
            ? pipeline.input(Event.class).partitions(1 + random.nextInt(3))
            : pipeline.input(Event.class).jobWatermarks();
    SingleOutputStreamOperator<Event> sums =
        events.stream()
            .map(event -> event)
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Event>forBoundedOutOfOrderness(Duration.ofMillis(bound))
                    .withTimestampAssigner((event, previous) -> event.time()))
            .keyBy(Event::key)
            .window(TumblingEventTimeWindows.of(Duration.ofMillis(SIZE)))
            .allowedLateness(Duration.ofMillis(model.lateness))
            .sideOutputLateData(LATE)
            .reduce((a, b) -> new Event(a.key(), a.time(), a.value() + b.value()))
            .uid("sum");
    Output<Event> fired =
        pipeline.output(sums.map(sum -> new Event(sum.key(), lastOf(sum.time()), sum.value())));
    Output<Event> late = pipeline.output(sums.getSideOutput(LATE));

    for (long now = 50; now < 200; now += random.nextInt(4)) {
      int choice = random.nextInt(100);
      if (choice == 0) {
        pipeline.crashAndRestore(1 + random.nextInt(3));
      } else if (choice < 25 && scripted) {
        long watermark = Math.max(model.watermark, now - random.nextInt(10));
        events.watermark(watermark);
        model.watermark(watermark);
      } else {
        Event event = new Event(random.nextInt(5), now - random.nextInt(30), 1 + random.nextInt(9));
        events.send(event);
        model.event(event);
        model.watermark(scripted ? model.watermark : event.time() - bound - 1);
      }
      assertThat(fired.take()).containsExactlyInAnyOrderElementsOf(model.fired);
      assertThat(late.take()).isEqualTo(model.late);
      assertThat(pipeline.state("sum", "window-contents").entries()).isEqualTo(model.sums.size());
      model.fired.clear();
      model.late.clear();
    }
  }

  private static long lastOf(long time) {
    return time / SIZE * SIZE + SIZE - 1;
  }
}
