package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.at;
import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.datastream.StateView;
import io.github.flinkverify.datastream.checks.Streams.Event;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.v2.ListState;
import org.apache.flink.api.common.state.v2.ListStateDescriptor;
import org.apache.flink.api.common.state.v2.MapState;
import org.apache.flink.api.common.state.v2.MapStateDescriptor;
import org.apache.flink.api.common.state.v2.ValueState;
import org.apache.flink.api.common.state.v2.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Asynchronous state, on the heap and on ForSt, and ForSt through the older API. */
class AsyncStateTest {

  private static final List<Event> ONE_LATE = List.of(at(1_000), at(12_000), at(13_000), at(5_000));

  @ParameterizedTest
  @CsvSource({
    "lateInAWindow, hashmap",
    "lateInAWindow, forst",
    "lateInAJoin, hashmap",
    "lateInAJoin, forst"
  })
  void aLateEventIsCounted(String job, String backend) {
    assertThat(on(backend, "quick", job).error(Check.LATE_EVENTS).count()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"leak, hashmap", "leak, forst", "leakThroughTheOlderApi, forst"})
  void aLeakIsFound(String job, String backend) {
    assertThat(on(backend, "quick", job).error(Check.STATE_GROWTH).message()).contains("300");
  }

  @Test
  void aTimeToLiveOnForStIsNoLeak() {
    on("forst", "quick", "expiring").clean(Check.STATE_GROWTH).clean(Check.LATE_EVENTS);
  }

  @Test
  void anUnstableKeyIsFoundOnForSt() {
    assertThat(on("forst", "standard", "enumInTheKey").error(Check.UNSTABLE_KEY).operator())
        .isEqualTo("seen");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "forst"})
  void aScriptReadsEachKindOfState(String backend) {
    on(backend, "quick", "script").clean(Check.LATE_EVENTS);
  }

  private static Launched on(String backend, String depth, String job) {
    return Launched.with(
        Map.of("depth", depth, "flink.state.backend.type", backend), Jobs.class, job);
  }

  public record Day(DayOfWeek day) {}

  static class Jobs {
    @PipelineTest
    void lateInAWindow() throws Exception {
      assertEquals(
          3,
          total(
              timed(ONE_LATE)
                  .keyBy(Event::key)
                  .enableAsyncState()
                  .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
                  .reduce((a, b) -> new Event(a.key(), a.millis(), a.value() + b.value()))
                  .uid("sum")));
    }

    @PipelineTest
    void lateInAJoin() throws Exception {
      DataStream<Event> events = timed(ONE_LATE);
      KeyedStream<Event, String> first =
          events.filter(event -> event.millis() == 1_000).keyBy(Event::key);
      assertEquals(
          0,
          total(
              first
                  .intervalJoin(events.filter(event -> event.millis() > 1_000).keyBy(Event::key))
                  .between(Duration.ZERO, Duration.ofSeconds(5))
                  .enableAsyncState()
                  .process(
                      new ProcessJoinFunction<Event, Event, Event>() {
                        @Override
                        public void processElement(
                            Event left, Event right, Context context, Collector<Event> out) {
                          out.collect(right);
                        }
                      })
                  .uid("join")));
    }

    @PipelineTest
    void leak() throws Exception {
      assertEquals(
          300,
          total(
              env()
                  .fromData(steady(300, 300))
                  .keyBy(Event::key)
                  .enableAsyncState()
                  .process(new Remember<>(false))
                  .uid("seen")));
    }

    @PipelineTest
    void expiring() throws Exception {
      assertEquals(
          300,
          total(
              env()
                  .fromData(steady(300, 300))
                  .keyBy(Event::key)
                  .enableAsyncState()
                  .process(new Remember<>(true))
                  .uid("seen")));
    }

    @PipelineTest
    void leakThroughTheOlderApi() throws Exception {
      assertEquals(
          300,
          total(
              env().fromData(steady(300, 300)).keyBy(Event::key).reduce((a, b) -> b).uid("last")));
    }

    @PipelineTest
    void enumInTheKey() throws Exception {
      assertEquals(
          4,
          total(
              env()
                  .fromData(steady(4, 2))
                  .keyBy(event -> new Day(DayOfWeek.MONDAY))
                  .enableAsyncState()
                  .process(new Remember<>(true))
                  .uid("seen")));
    }

    @PipelineTest
    void script(Pipeline pipeline) {
      Input<Event> events = pipeline.input(Event.class);
      pipeline.output(
          events.stream()
              .keyBy(Event::key)
              .enableAsyncState()
              .process(new Collect())
              .uid("collect"));
      steady(3, 2).forEach(events::send);

      StateView last = pipeline.state("collect", "last");
      assertEquals(2, last.entries());
      assertEquals(Optional.of(2_000L), last.value("k0", Long.class));
      assertEquals(Optional.empty(), last.value("k9", Long.class));
      assertEquals(
          Optional.of(List.of(0L, 2_000L)),
          pipeline.state("collect", "all").value("k0", List.class));
      assertEquals(
          Optional.of(Map.of(1_000L, 1)),
          pipeline.state("collect", "byTime").value("k1", Map.class));
      assertEquals(3, pipeline.state("collect", "byTime").entries());
      assertEquals(3, pipeline.timers("collect"));
    }
  }

  private static final class Remember<K> extends KeyedProcessFunction<K, Event, Event> {
    private final boolean expires;
    private transient ValueState<Long> seen;

    Remember(boolean expires) {
      this.expires = expires;
    }

    @Override
    public void open(OpenContext context) {
      ValueStateDescriptor<Long> descriptor = new ValueStateDescriptor<>("seen", Types.LONG);
      if (expires) {
        descriptor.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofHours(1)).build());
      }
      seen = getRuntimeContext().getState(descriptor);
    }

    @Override
    public void processElement(Event event, Context context, Collector<Event> out) {
      seen.asyncUpdate(event.millis()).thenAccept(done -> out.collect(event));
    }
  }

  private static final class Collect extends KeyedProcessFunction<String, Event, Event> {
    private transient ValueState<Long> last;
    private transient ListState<Long> all;
    private transient MapState<Long, Integer> byTime;

    @Override
    public void open(OpenContext context) {
      last = getRuntimeContext().getState(new ValueStateDescriptor<>("last", Types.LONG));
      all = getRuntimeContext().getListState(new ListStateDescriptor<>("all", Types.LONG));
      byTime =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("byTime", Types.LONG, Types.INT));
    }

    @Override
    public void processElement(Event event, Context context, Collector<Event> out) {
      last.asyncUpdate(event.millis());
      all.asyncAdd(event.millis());
      byTime.asyncPut(event.millis(), event.value());
      context.timerService().registerEventTimeTimer(event.millis() + 60_000);
    }
  }
}
