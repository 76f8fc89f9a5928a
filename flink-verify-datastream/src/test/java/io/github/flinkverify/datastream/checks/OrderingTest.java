package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.within;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trips whose end may arrive before their start. Both faults need thorough depth. */
class OrderingTest {

  private static final Map<String, String> SEARCH =
      Map.of("depth", "thorough", "budgetSeconds", "4");

  @ParameterizedTest
  @ValueSource(strings = {"startAssumedBeforeItsEnd", "inputOfStartsAssumedAhead"})
  void anOrderThatTheWatermarksAllowIsFoundWithTheWayToRepeatIt(String job) {
    assertThat(Launched.with(SEARCH, Jobs.class, job).error(Check.ORDERING).message())
        .contains("schedule=");
  }

  @Test
  void aScheduleIsRepeatedAndNamesTheEventThatFellBehind() {
    Launched run =
        Launched.with(
            Map.of("depth", "thorough", "schedule", "event@4+1"),
            Jobs.class,
            "startAssumedBeforeItsEnd");

    assertThat(run.error(Check.ORDERING).message()).contains("key=trip-2, millis=2000");
  }

  @Test
  void aFunctionThatTakesEitherOrderPasses() {
    Launched.with(SEARCH, Jobs.class, "soundInEitherOrder").clean(Check.ORDERING);
  }

  static class Jobs {

    private static final int START = 0;
    private static final int END = 1;

    @PipelineTest
    void startAssumedBeforeItsEnd() throws Exception {
      assertEquals(List.of(500L, 500L, 500L), durations(oneStream(), false));
    }

    @PipelineTest
    void soundInEitherOrder() throws Exception {
      assertEquals(List.of(500L, 500L, 500L), durations(oneStream(), true));
    }

    @PipelineTest
    void inputOfStartsAssumedAhead() throws Exception {
      StreamExecutionEnvironment env = env();
      DataStream<Event> starts =
          env.fromData(events(START).toList()).assignTimestampsAndWatermarks(within(0));
      assertEquals(
          List.of(500L, 500L, 500L),
          durations(
              starts.union(
                  env.fromData(events(END).toList()).assignTimestampsAndWatermarks(within(0))),
              false));
    }

    private static Stream<Event> events(int kind) {
      return IntStream.range(0, 3)
          .mapToObj(trip -> new Event("trip-" + trip, trip * 1_000L + kind * 500L, kind));
    }

    private static DataStream<Event> oneStream() {
      return env()
          .fromData(
              Stream.concat(events(START), events(END))
                  .sorted(comparingLong(Event::millis))
                  .toList())
          .assignTimestampsAndWatermarks(within(2_000));
    }

    private static List<Long> durations(DataStream<Event> events, boolean eitherOrder)
        throws Exception {
      return events
          .keyBy(Event::key)
          .process(new Trip(eitherOrder))
          .uid("trip")
          .executeAndCollect(10);
    }

    private static final class Trip extends KeyedProcessFunction<String, Event, Long> {
      private final boolean eitherOrder;

      Trip(boolean eitherOrder) {
        this.eitherOrder = eitherOrder;
      }

      @Override
      public void processElement(Event event, Context context, Collector<Long> out)
          throws Exception {
        ValueState<Long> first =
            getRuntimeContext().getState(new ValueStateDescriptor<>("first", Types.LONG));
        if (first.value() != null) {
          out.collect(Math.abs(event.millis() - first.value()));
          first.clear();
        } else if (event.value() == START || eitherOrder) {
          first.update(event.millis());
        }
      }
    }
  }
}
