package io.github.flinkverify.datastream.checks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.spi.Finding;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.functions.ReduceFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.junit.jupiter.api.Test;

class WordingTest {
  private static final Map<String, Integer> LINES = new ConcurrentHashMap<>();

  @Test
  void unnamedOperatorsAreNumberedAndHaveTheLinesOfTheirFunctions() {
    List<Finding> late = Launched.quick(Jobs.class, "twoWindows").findings(Check.LATE_EVENTS);

    assertThat(late)
        .extracting(Finding::operator)
        .containsExactly("TumblingEventTimeWindows #1", "TumblingEventTimeWindows #2");
    assertThat(late.get(0).location()).isEqualTo("WordingTest.java:" + LINES.get("lambda"));
    assertThat(late.get(1).location()).isEqualTo("WordingTest.java:" + (LINES.get("class") - 1));
  }

  @Test
  void anAllowanceNamesOneOfThemOrAll() {
    assertThat(Launched.quick(Jobs.class, "allowsTheFirst").findings(Check.LATE_EVENTS))
        .extracting(Finding::operator)
        .containsExactly("TumblingEventTimeWindows #2");
    assertThat(Launched.quick(Jobs.class, "allowsBoth").passed().verdict().allowed()).hasSize(2);
  }

  @Test
  void aWindowJoinIsNotToldToUseASideOutput() {
    Finding late = Launched.quick(Jobs.class, "joins").error(Check.LATE_EVENTS);

    assertThat(late.message()).contains("allowedLateness").doesNotContain("side output");
    assertThat(late.location()).isEqualTo("WordingTest.java:" + LINES.get("join"));
  }

  @Test
  void theJdksTypeHasItsOwnAdviceAndFlinksIsNotMentioned() {
    assertThat(
            Launched.standard(Jobs.class, "fallsBackToKryo").warning(Check.SERIALIZATION).message())
        .contains("ZonedDateTime", "hold an Instant")
        .doesNotContain("POJO");
  }

  /** Notes the line that calls it. */
  private static long here(String name) {
    LINES.put(name, new Throwable().getStackTrace()[1].getLineNumber());
    return 0;
  }

  static class Sum implements ReduceFunction<Long> {
    private static final long START = here("class");

    @Override
    public Long reduce(Long a, Long b) {
      return START + a + b;
    }
  }

  static class Jobs {
    private static final TumblingEventTimeWindows SECONDS =
        TumblingEventTimeWindows.of(Duration.ofSeconds(1));

    @PipelineTest
    void twoWindows(Pipeline pipeline) {
      Input<Long> input = pipeline.input(Long.class).timestamps(time -> time);
      pipeline.output(
          input.stream().keyBy(n -> n % 2).window(SECONDS).reduce((a, b) -> here("lambda")));
      pipeline.output(input.stream().keyBy(n -> n % 2).window(SECONDS).reduce(new Sum()));
      sendLate(input);
    }

    @PipelineTest
    @Allow(check = Check.LATE_EVENTS, operator = "TumblingEventTimeWindows #1", reason = "known")
    void allowsTheFirst(Pipeline pipeline) {
      twoWindows(pipeline);
    }

    @PipelineTest
    @Allow(check = Check.LATE_EVENTS, operator = "TumblingEventTimeWindows", reason = "known")
    void allowsBoth(Pipeline pipeline) {
      twoWindows(pipeline);
    }

    @PipelineTest
    void joins(Pipeline pipeline) {
      Input<Long> input = pipeline.input(Long.class).timestamps(time -> time);
      DataStream<Long> numbers = input.stream();
      pipeline.output(
          numbers
              .join(numbers)
              .where(n -> n)
              .equalTo(n -> n)
              .window(SECONDS)
              .apply((left, right) -> here("join"), Types.LONG));
      sendLate(input);
    }

    @PipelineTest
    void fallsBackToKryo(Pipeline pipeline) {
      Input<Long> input = pipeline.input(Long.class);
      pipeline.output(
          input.stream()
              .map(n -> new TimeWindow(n, n), new GenericTypeInfo<>(TimeWindow.class))
              .map(TimeWindow::getEnd));
      pipeline.output(
          input.stream()
              .filter(n -> n < 0)
              .map(n -> Instant.ofEpochMilli(n).atZone(ZoneOffset.UTC))
              .map(ZonedDateTime::getYear));
      input.send(1L);
    }

    private static void sendLate(Input<Long> input) {
      input.send(100L, 100L);
      input.watermark(Instant.ofEpochMilli(5_000));
      input.send(100L);
    }
  }
}
