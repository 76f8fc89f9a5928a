package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.at;
import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.sumPerTenSeconds;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static io.github.flinkverify.datastream.checks.Streams.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.observation.Omission;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Late events, counted exactly wherever threads could race. */
class LateEventsTest {

  @ParameterizedTest
  @CsvSource({
    "behindARebalance, 28",
    "withParallelAssigners, 28",
    "inAUnionOfTwoSources, 28",
    "inALongParallelSource, 60",
    "sentToASideOutputThatNothingReads, 28",
    "afterTheTestHasReadAllItWants, 28",
    "inAJobThatIsLeftRunning, 1",
    "beyondTheAllowance, 28"
  })
  void droppedEventsAreCountedExactly(String job, long dropped) {
    Finding finding = Launched.quick(Jobs.class, job).error(Check.LATE_EVENTS);

    assertThat(finding.count()).isEqualTo(dropped);
    assertThat(finding.operator()).isEqualTo("sum");
  }

  @Test
  void theCountHoldsOverTwoTaskManagers() {
    Launched run = Launched.with(Map.of("taskManagers", "2"), Jobs.class, "withParallelAssigners");

    assertThat(run.error(Check.LATE_EVENTS).count()).isEqualTo(28);
  }

  @ParameterizedTest
  @ValueSource(strings = {"soundWithParallelAssigners", "soundWhenTheSideOutputIsRead"})
  void aJobThatLosesNothingPasses(String job) {
    Launched.standard(Jobs.class, job).clean(Check.LATE_EVENTS);
  }

  @Test
  void anAllowanceAcceptsUpToItsCount() {
    assertThat(Launched.standard(Jobs.class, "soundWhenAllowed").passed().verdict().allowed())
        .extracting(Finding::count)
        .containsExactly(28L);
  }

  @Test
  void nothingIsLateInBatchMode() {
    assertThat(
            Launched.standard(Jobs.class, "soundInBatchMode").passed().outcomes(Check.LATE_EVENTS))
        .extracting(Outcome::cause)
        .containsExactly(Omission.Cause.INAPPLICABLE);
  }

  static class Jobs {

    // Every tenth event is 25 s behind, and so misses its window from the third one on.
    private static final List<Event> STRAGGLING =
        IntStream.range(0, 300)
            .mapToObj(i -> at(i * 1_000L + (i % 10 == 9 && i > 20 ? -25_000 : 0)))
            .toList();

    @PipelineTest
    void behindARebalance() throws Exception {
      assertEquals(
          300, total(sumPerTenSeconds(Streams.timed(STRAGGLING).rebalance().map(event -> event))));
    }

    @PipelineTest
    void withParallelAssigners() throws Exception {
      assertEquals(
          300,
          total(
              sumPerTenSeconds(
                  env()
                      .fromData(STRAGGLING)
                      .map(event -> event)
                      .assignTimestampsAndWatermarks(within(0)))));
    }

    @PipelineTest
    void soundWithParallelAssigners() throws Exception {
      assertEquals(
          300,
          total(
              sumPerTenSeconds(
                  env()
                      .fromData(STRAGGLING)
                      .map(event -> event)
                      .assignTimestampsAndWatermarks(within(25_000)))));
    }

    @PipelineTest
    void inAUnionOfTwoSources() throws Exception {
      StreamExecutionEnvironment env = env();
      DataStream<Event> punctual =
          env.fromData(Streams.steady(300, 3)).assignTimestampsAndWatermarks(within(0));
      assertEquals(
          600,
          total(
              sumPerTenSeconds(
                  punctual.union(
                      env.fromData(STRAGGLING).assignTimestampsAndWatermarks(within(0))))));
    }

    @PipelineTest
    void inALongParallelSource() throws Exception {
      DataGeneratorSource<Event> source =
          new DataGeneratorSource<>(
              i -> at(i * 100 + (i % 1_000 == 999 ? -25_000 : 0)), 60_000, Types.POJO(Event.class));
      assertEquals(
          60_000,
          total(
              sumPerTenSeconds(
                  env()
                      .fromSource(source, within(0), "long")
                      .setParallelism(1)
                      .rebalance()
                      .map(event -> event))));
    }

    @PipelineTest
    void sentToASideOutputThatNothingReads() throws Exception {
      assertEquals(272, total(withSideOutput(false)));
    }

    @PipelineTest
    void soundWhenTheSideOutputIsRead() throws Exception {
      assertEquals(300, total(withSideOutput(true)));
    }

    @PipelineTest
    void afterTheTestHasReadAllItWants() throws Exception {
      assertEquals(1, sumPerTenSeconds(Streams.timed(STRAGGLING)).executeAndCollect(1).size());
    }

    @PipelineTest
    void inAJobThatIsLeftRunning() throws Exception {
      DataStream<Event> endless =
          env()
              .fromSource(new ListSource(0, false, 40), WatermarkStrategy.noWatermarks(), "endless")
              .setParallelism(1);
      DataStream<Event> skewed =
          endless.map(event -> event.millis() == 35_000 ? at(0) : event).setParallelism(1);
      CloseableIterator<Event> sums =
          sumPerTenSeconds(skewed.assignTimestampsAndWatermarks(within(0))).collectAsync();
      endless.getExecutionEnvironment().executeAsync();
      assertTrue(sums.hasNext());
    }

    @PipelineTest
    @Allow(
        check = Check.LATE_EVENTS,
        operator = "sum",
        upTo = 28,
        reason = "stragglers are settled elsewhere")
    void soundWhenAllowed() throws Exception {
      assertEquals(272, total(sumPerTenSeconds(Streams.timed(STRAGGLING))));
    }

    @PipelineTest
    @Allow(
        check = Check.LATE_EVENTS,
        operator = "sum",
        upTo = 27,
        reason = "stragglers are settled elsewhere")
    void beyondTheAllowance() throws Exception {
      assertEquals(272, total(sumPerTenSeconds(Streams.timed(STRAGGLING))));
    }

    @PipelineTest
    void soundInBatchMode() throws Exception {
      DataStream<Event> events = Streams.timed(STRAGGLING);
      events.getExecutionEnvironment().setRuntimeMode(RuntimeExecutionMode.BATCH);
      assertEquals(300, total(sumPerTenSeconds(events)));
    }

    private static DataStream<Event> withSideOutput(boolean read) {
      OutputTag<Event> late = new OutputTag<>("late", Types.POJO(Event.class));
      SingleOutputStreamOperator<Event> sums =
          Streams.timed(STRAGGLING)
              .keyBy(Event::key)
              .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
              .sideOutputLateData(late)
              .reduce((a, b) -> new Event(a.key(), a.millis(), a.value() + b.value()))
              .uid("sum");
      return read ? sums.union(sums.getSideOutput(late)) : sums;
    }
  }
}
