package io.github.flinkverify.datastream.internal.replay;

import static io.github.flinkverify.datastream.internal.replay.KeyedJob.MINUTE;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.launch;
import static io.github.flinkverify.datastream.internal.replay.LeakTest.VIEWS;
import static io.github.flinkverify.datastream.internal.replay.LeakTest.byPage;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.internal.replay.LeakTest.View;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stragglers, quiet inputs, other orders and crashes, from a test whose few records come in order.
 */
class ArrivalTest {
  @Test
  void aStragglerThatKillsTheJobIsAnError() {
    assertThat(launch(Jobs.class, "stragglerFindsNoCounter").error(Check.LATE_EVENTS).message())
        .contains("One late event kills the job", "View[page=/home", "NullPointerException");
  }

  @ParameterizedTest
  @ValueSource(strings = {"stragglerIsDropped", "demandsOrder"})
  void aJobThatDropsAStragglerOrMindsOnlyTheOrderHasNoLateFault(String job) {
    launch(Jobs.class, job).clean(Check.LATE_EVENTS);
  }

  @Test
  void aFarQuieterInputWithNoIdlenessIsAWarning() {
    assertThat(launch(Jobs.class, "quietInput").warning(Check.STALLED_WATERMARK).message())
        .contains("input 2", "with 1 timestamp against 4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"quietInputWithIdleness", "twoBusyInputs"})
  void anIdleOrBusyInputIsNoFinding(String job) {
    launch(Jobs.class, job).clean(Check.STALLED_WATERMARK);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          swapWithinTheBound | schedule=event@
          timerOnTheClockFiresFirst | the wall-clock timers of "keyed" fire before its watermark gets there
          oneInputOvertakes | falls behind all records of the other inputs
          """)
  void anOrderUnderWhichTheTestFailsIsAnError(String job, String evidence) {
    assertThat(launch(Jobs.class, job).error(Check.ORDERING).message()).contains(evidence);
  }

  @Test
  void anOrderThatChangesOnlyWhatTheTestIgnoresIsNoFinding() {
    assertThat(
            launch(Jobs.class, "swapThatTheTestIgnores")
                .clean(Check.ORDERING)
                .outcomes(Check.ORDERING)
                .toString())
        .contains("on the cluster");
  }

  @Test
  void aCrashIsTriedAfterEveryRecord() {
    assertThat(
            Launched.standard(Jobs.class, "fieldHoldsOneRecordOfTwenty")
                .error(Check.RECOVERY)
                .message())
        .contains("1 of 20 records into the input");
  }

  static class Jobs {
    @PipelineTest
    void stragglerFindsNoCounter() throws Exception {
      countPerMinute(false);
    }

    @PipelineTest
    void stragglerIsDropped() throws Exception {
      countPerMinute(true);
    }

    @PipelineTest
    void demandsOrder() throws Exception {
      byPage()
          .run((view, scope) -> {
            if (scope.value().value() != null && view.millis() < scope.value().value()) {
              throw new IllegalStateException("out of order");
            }
            scope.value().update(view.millis());
          });
    }

    @PipelineTest
    void quietInput() throws Exception {
      windowOf(VIEWS.subList(0, 1), times());
    }

    @PipelineTest
    void quietInputWithIdleness() throws Exception {
      windowOf(VIEWS.subList(0, 1), times().withIdleness(Duration.ofMinutes(1)));
    }

    @PipelineTest
    void twoBusyInputs() throws Exception {
      windowOf(VIEWS.subList(1, 4), times());
    }

    @PipelineTest
    void swapWithinTheBound() throws Exception {
      assertThat(numbered()).contains("1 v-100");
    }

    @PipelineTest
    void swapThatTheTestIgnores() throws Exception {
      assertThat(numbered()).hasSize(4);
    }

    @PipelineTest
    void timerOnTheClockFiresFirst() throws Exception {
      List<String> batches =
          byPage()
              .onTimer(scope -> {
                if (!scope.listed().isEmpty()) {
                  scope.out().collect("batch of " + scope.listed().size());
                  scope.list().clear();
                }
              })
              .run((view, scope) -> {
                scope.list().add(view.millis());
                scope.timers().registerEventTimeTimer((scope.time() / MINUTE + 1) * MINUTE);
                scope
                    .timers()
                    .registerProcessingTimeTimer(scope.timers().currentProcessingTime() + 25_000);
              });
      assertThat(batches).containsExactly("batch of 1", "batch of 3");
    }

    @PipelineTest
    void oneInputOvertakes() throws Exception {
      StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
      DataStream<View> first =
          env.fromData(VIEWS.get(0), VIEWS.get(2)).assignTimestampsAndWatermarks(times());
      DataStream<View> second =
          env.fromData(VIEWS.get(1), VIEWS.get(3)).assignTimestampsAndWatermarks(times());
      assertThat(
              first.union(second).keyBy(any -> "all").process(new Rising()).executeAndCollect(10))
          .containsOnly(true);
    }

    @PipelineTest
    void fieldHoldsOneRecordOfTwenty() throws Exception {
      List<String> lines =
          Stream.concat(Stream.of("header"), Stream.generate(() -> "row").limit(19)).toList();
      assertThat(
              StreamExecutionEnvironment.getExecutionEnvironment()
                  .fromData(lines)
                  .map(new AfterHeader())
                  .setParallelism(1)
                  .executeAndCollect(30))
          .contains("first row");
    }

    private static void countPerMinute(boolean dropLate) throws Exception {
      byPage()
          .onTimer(scope -> scope.map().remove("" + scope.time()))
          .run((view, scope) -> {
            long end = (scope.time() / MINUTE + 1) * MINUTE;
            if (scope.value().value() == null || end > scope.value().value()) {
              scope.value().update(end);
              scope.map().put("" + end, 0L);
              scope.timers().registerEventTimeTimer(end);
            }
            if (!dropLate || scope.map().contains("" + end)) {
              scope.map().put("" + end, scope.map().get("" + end) + 1);
            }
          });
    }

    private static List<String> numbered() throws Exception {
      return byPage()
          .allowing(Duration.ofSeconds(40))
          .run((view, scope) -> scope.out().collect(scope.count() + " " + view.visitorId()));
    }

    private static void windowOf(List<View> second, WatermarkStrategy<View> strategy)
        throws Exception {
      StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
      env.fromData(VIEWS)
          .assignTimestampsAndWatermarks(times())
          .union(env.fromData(second).assignTimestampsAndWatermarks(strategy))
          .keyBy(View::page)
          .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
          .reduce((one, other) -> one)
          .uid("window")
          .executeAndCollect(10);
    }

    private static WatermarkStrategy<View> times() {
      return WatermarkStrategy.<View>forMonotonousTimestamps()
          .withTimestampAssigner((view, any) -> view.millis());
    }
  }

  private static final class Rising extends KeyedProcessFunction<String, View, Boolean> {
    @Override
    public void processElement(View view, Context context, Collector<Boolean> out)
        throws Exception {
      ValueState<Long> last =
          getRuntimeContext().getState(new ValueStateDescriptor<>("last", Types.LONG));
      out.collect(last.value() == null || last.value() < view.millis());
      last.update(view.millis());
    }
  }

  private static final class AfterHeader implements MapFunction<String, String> {
    private boolean afterHeader;

    @Override
    public String map(String line) {
      String result = afterHeader ? "first " + line : line;
      afterHeader = line.equals("header");
      return result;
    }
  }
}
