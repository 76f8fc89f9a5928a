package faults;

import static faults.Streams.at;
import static faults.Streams.env;
import static faults.Streams.sumPerTenSeconds;
import static faults.Streams.total;
import static faults.Streams.within;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import faults.Streams.Event;
import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import java.time.Duration;
import java.util.List;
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

/** Late events, counted exactly wherever threads could race. */
class LateIT {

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
