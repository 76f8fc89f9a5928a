package io.github.flinkverify.datastream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spi.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.datastream.WindowedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProductionDelayTest {
  private static final long START = 1_772_359_200_000L;
  private static final OutputTag<Long> LATE = new OutputTag<>("late", Types.LONG);
  private static List<Long> times;

  @BeforeEach
  void tidyInput() {
    times = List.of(START, START + 1_000, START + 61_000);
  }

  @Test
  void aDelayBeyondTheBoundFailsATidyTest() {
    Finding finding = run("drops", "worstDelay", "2 min").error(Check.LATE_EVENTS);

    assertThat(finding.operator()).isEqualTo("latest");
    assertThat(finding.message())
        .contains("events come up to 2 min late, and the job allows 30 s", "allow 90,000 ms");
  }

  @Test
  void aDelayThatTheJobAllowsOrWhoseEventsItReadsIsNoFault() {
    run("drops", "worstDelay", "30 s").clean(Check.LATE_EVENTS);
    run("waits", "worstDelay", "2 min").clean(Check.LATE_EVENTS);
    run("waits", "worstDelay", "121 s").error(Check.LATE_EVENTS);
    run("reads", "worstDelay", "1 d").clean(Check.LATE_EVENTS);
  }

  @Test
  void aSourcesOwnFactsHoldOnlyForIt() {
    run("drops", "source.orders.worstDelay", "2 min").error(Check.LATE_EVENTS);
    run("drops", "source.orders.worstDelay", "1 s", "worstDelay", "2 min").clean(Check.LATE_EVENTS);
    assertThat(
            run("drops", "source.ordres.worstDelay", "2 min")
                .clean(Check.LATE_EVENTS)
                .verdict()
                .notices())
        .anyMatch(it -> it.contains("[ordres]"));
  }

  @Test
  void theLossOnARecordingIsWhatFlinkDropsWhenItIsGivenThoseEvents(@TempDir Path folder)
      throws IOException {
    Random random = new Random(3);
    List<Long> recorded =
        LongStream.range(0, 400)
            .mapToObj(i -> START + i * 1_000 - random.nextInt(70) * 1_000L)
            .toList();
    Path file =
        Files.writeString(
            folder.resolve("day.csv"),
            recorded.stream().map(String::valueOf).collect(joining("\n", "time\n", "")));

    Finding foreseen =
        run("drops", "recording", file.toString(), "timeColumn", "time").error(Check.LATE_EVENTS);
    times = recorded;
    long dropped = run("drops").error(Check.LATE_EVENTS).count();

    assertThat(foreseen.count()).isEqualTo(dropped).isGreaterThan(10);
    assertThat(foreseen.message())
        .contains("On day.csv that loses " + dropped + " of 400 events (");
  }

  private static Launched run(String method, String... facts) {
    return InProduction.launch(
        Map.of("depth", "quick", "parallelism", "1"), Jobs.class, method, facts);
  }

  static class Jobs {
    @PipelineTest
    void drops() throws Exception {
      windows().reduce(Long::max).uid("latest").executeAndCollect(1_000);
    }

    @PipelineTest
    void waits() throws Exception {
      windows().allowedLateness(Duration.ofSeconds(90)).reduce(Long::max).executeAndCollect(10);
    }

    @PipelineTest
    void reads() throws Exception {
      SingleOutputStreamOperator<Long> latest =
          windows().sideOutputLateData(LATE).reduce(Long::max);
      latest.union(latest.getSideOutput(LATE)).executeAndCollect(10);
    }

    private static WindowedStream<Long, String, TimeWindow> windows() {
      return StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(times)
          .name("orders")
          .assignTimestampsAndWatermarks(
              WatermarkStrategy.<Long>forBoundedOutOfOrderness(Duration.ofSeconds(30))
                  .withTimestampAssigner((millis, ignored) -> millis))
          .keyBy(millis -> "all")
          .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1), Duration.ofSeconds(7)));
    }
  }
}
