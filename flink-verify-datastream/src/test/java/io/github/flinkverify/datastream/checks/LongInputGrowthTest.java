package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.BoundedKeys;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.datastream.checks.Streams.Event;
import io.github.flinkverify.internal.verdict.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.co.RichCoMapFunction;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.windows.GlobalWindow;
import org.apache.flink.util.Collector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** State that grows, and state that only looks as if it did. */
class LongInputGrowthTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "operatorStateFilledAtCheckpoints",
        "clearedOnlyAtTheEndOfTime",
        "timersThatSetThemselvesAgain",
        "joinThatKeepsBothSides",
        "onRocksDb",
        "inAScript"
      })
  void stateThatNothingReleasesIsAnError(String job) {
    assertThat(Launched.standard(Jobs.class, job).error(Check.STATE_GROWTH).message())
        .contains("Fix:");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "soundOperatorStateThatIsFlushed",
        "soundWhenARepeatingCheckFindsTheKeyIdle",
        "soundWhenTheKeysLevelOff",
        "soundWhenTheKeysAreDeclaredBounded",
        "soundCountWindowThatIsStillFilling",
        "soundJoinOnFewKeys",
        "soundScriptThatStopsBeforeItsTimers"
      })
  void stateThatIsReleasedOrLimitedIsNoError(String job) {
    assertThat(Launched.standard(Jobs.class, job).passed().outcomes(Check.STATE_GROWTH))
        .extracting(Outcome::status)
        .isNotEmpty()
        .doesNotContain(Outcome.Status.FAILED);
  }

  static class Jobs {

    private static final ValueStateDescriptor<Long> LAST =
        new ValueStateDescriptor<>("last", Types.LONG);

    @PipelineTest
    void operatorStateFilledAtCheckpoints() throws Exception {
      assertEquals(
          400, total(timed(steady(400, 4)).map(new History(Integer.MAX_VALUE)).uid("history")));
    }

    @PipelineTest
    void soundOperatorStateThatIsFlushed() throws Exception {
      assertEquals(400, total(timed(steady(400, 4)).map(new History(70)).uid("history")));
    }

    @PipelineTest
    void clearedOnlyAtTheEndOfTime() throws Exception {
      assertEquals(400, total(remembering(400, Cleanup.END_OF_TIME)));
    }

    @PipelineTest
    void timersThatSetThemselvesAgain() throws Exception {
      assertEquals(400, total(remembering(400, Cleanup.NEVER_STOPS)));
    }

    @PipelineTest
    void soundWhenARepeatingCheckFindsTheKeyIdle() throws Exception {
      assertEquals(400, total(remembering(400, Cleanup.WHEN_IDLE)));
    }

    @PipelineTest
    void soundWhenTheKeysLevelOff() throws Exception {
      assertEquals(400, total(remembering(180, Cleanup.END_OF_TIME)));
    }

    @PipelineTest
    @BoundedKeys("remember")
    void soundWhenTheKeysAreDeclaredBounded() throws Exception {
      assertEquals(400, total(remembering(400, Cleanup.END_OF_TIME)));
    }

    @PipelineTest
    void soundCountWindowThatIsStillFilling() throws Exception {
      assertEquals(
          0,
          timed(steady(400, 2))
              .keyBy(Event::key)
              .countWindow(500)
              .process(new Size())
              .uid("batch")
              .executeAndCollect(9)
              .size());
    }

    @PipelineTest
    void joinThatKeepsBothSides() throws Exception {
      assertEquals(600, total(joined(steady(300, 300), steady(300, 300))));
    }

    @PipelineTest
    void soundJoinOnFewKeys() throws Exception {
      assertEquals(1_030, total(joined(steady(1_000, 30), steady(30, 30))));
    }

    @PipelineTest
    void onRocksDb() throws Exception {
      DataStream<Event> events = remembering(400, Cleanup.END_OF_TIME);
      events
          .getExecutionEnvironment()
          .configure(Configuration.fromMap(Map.of("state.backend.type", "rocksdb")));
      assertEquals(400, total(events));
    }

    @PipelineTest
    void inAScript(Pipeline pipeline) {
      assertEquals(250, scripted(pipeline, Cleanup.END_OF_TIME));
    }

    @PipelineTest
    void soundScriptThatStopsBeforeItsTimers(Pipeline pipeline) {
      assertEquals(250, scripted(pipeline, Cleanup.IN_A_DAY));
    }

    private static int scripted(Pipeline pipeline, Cleanup cleanup) {
      Input<Event> events = pipeline.input(Event.class).timestamps(Event::millis);
      Output<Event> out =
          pipeline.output(
              events.stream().keyBy(Event::key).process(new Remember(cleanup)).uid("remember"));
      steady(250, 250).forEach(events::send);
      return out.take().size();
    }

    private static DataStream<Event> remembering(int keys, Cleanup cleanup) {
      return timed(steady(400, keys))
          .keyBy(Event::key)
          .process(new Remember(cleanup))
          .uid("remember");
    }

    private static DataStream<Event> joined(List<Event> left, List<Event> right) {
      StreamExecutionEnvironment env = env();
      return env.fromData(left)
          .connect(env.fromData(right))
          .keyBy(Event::key, Event::key)
          .map(new Latest())
          .uid("join");
    }

    private enum Cleanup {
      END_OF_TIME,
      IN_A_DAY,
      NEVER_STOPS,
      WHEN_IDLE
    }

    private static final class Remember extends KeyedProcessFunction<String, Event, Event> {
      private static final long MINUTE = 60_000;
      private static final long DAY = 1_440 * MINUTE;
      private final Cleanup cleanup;

      Remember(Cleanup cleanup) {
        this.cleanup = cleanup;
      }

      @Override
      public void processElement(Event event, Context context, Collector<Event> out)
          throws Exception {
        TimerService timers = context.timerService();
        if (cleanup != Cleanup.NEVER_STOPS) {
          getRuntimeContext().getState(LAST).update(timers.currentProcessingTime());
        }
        switch (cleanup) {
          case END_OF_TIME -> timers.registerEventTimeTimer(Long.MAX_VALUE);
          case IN_A_DAY -> timers.registerEventTimeTimer(event.millis() + DAY);
          default -> timers.registerProcessingTimeTimer(timers.currentProcessingTime() + MINUTE);
        }
        out.collect(event);
      }

      @Override
      public void onTimer(long time, OnTimerContext context, Collector<Event> out)
          throws Exception {
        ValueState<Long> last = getRuntimeContext().getState(LAST);
        if (cleanup == Cleanup.NEVER_STOPS
            || (cleanup == Cleanup.WHEN_IDLE
                && context.timerService().currentProcessingTime() - last.value() < DAY)) {
          context.timerService().registerProcessingTimeTimer(time + MINUTE);
        } else {
          last.clear();
        }
      }
    }

    private static final class History implements MapFunction<Event, Event>, CheckpointedFunction {
      private final int limit;
      private final List<Long> seen = new ArrayList<>();
      private transient ListState<Long> saved;

      History(int limit) {
        this.limit = limit;
      }

      @Override
      public Event map(Event event) {
        if (seen.size() == limit) {
          seen.clear();
        }
        seen.add(event.millis());
        return event;
      }

      @Override
      public void initializeState(FunctionInitializationContext context) throws Exception {
        saved =
            context
                .getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("seen", Types.LONG));
        saved.get().forEach(seen::add);
      }

      @Override
      public void snapshotState(FunctionSnapshotContext context) throws Exception {
        saved.update(seen);
      }
    }

    private static final class Latest extends RichCoMapFunction<Event, Event, Event> {
      @Override
      public Event map1(Event event) throws Exception {
        return keep("left", event);
      }

      @Override
      public Event map2(Event event) throws Exception {
        return keep("right", event);
      }

      private Event keep(String side, Event event) throws Exception {
        getRuntimeContext().getState(new ValueStateDescriptor<>(side, Event.class)).update(event);
        return event;
      }
    }

    private static final class Size
        extends ProcessWindowFunction<Event, Long, String, GlobalWindow> {
      @Override
      public void process(
          String key, Context context, Iterable<Event> events, Collector<Long> out) {
        out.collect(StreamSupport.stream(events.spliterator(), false).count());
      }
    }
  }
}
