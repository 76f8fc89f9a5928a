package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.datastream.Timestamped;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

class ScriptIT {

  @PipelineTest
  void recordsHaveTheirTimes(Pipeline pipeline) {
    Input<String> words = pipeline.input(String.class);
    Output<Integer> lengths = pipeline.output(words.stream().map(String::length));

    words.sendAt(Instant.EPOCH, "four");

    List<Timestamped<Integer>> taken = lengths.takeTimestamped();
    assertEquals(List.of(new Timestamped<>(4, Instant.EPOCH)), taken);
    assertEquals(4, taken.get(0).value());
  }

  @PipelineTest
  void anIdlePartitionStopsHoldingBackTheWatermark(Pipeline pipeline) {
    Input<Long> times =
        pipeline
            .input(Long.class)
            .partitions(2)
            .jobWatermarks(
                WatermarkStrategy.<Long>forMonotonousTimestamps()
                    .withTimestampAssigner((time, stamp) -> time)
                    .withIdleness(Duration.ofHours(1)));
    Output<Long> due =
        pipeline.output(times.stream().keyBy(time -> 0).process(new WhenDue()).uid("due"));

    times.partition(0).send(1_000L, 2_000L);
    assertEquals(List.of(), due.take());
    pipeline.advanceClock(Duration.ofHours(2));
    times.partition(0).send(3_000L);
    assertEquals(List.of(1_000L, 2_000L), due.take());
  }

  private static final class WhenDue extends KeyedProcessFunction<Integer, Long, Long> {
    @Override
    public void processElement(Long time, Context context, Collector<Long> out) {
      context.timerService().registerEventTimeTimer(time);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Long> out) {
      out.collect(time);
    }
  }
}
