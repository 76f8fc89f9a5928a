package io.github.flinkverify.datastream.checks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.spi.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.apache.flink.api.common.functions.ReduceFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.junit.jupiter.api.Test;

class WordingTest {
  @Test
  void unnamedOperatorsAreNumberedAndHaveTheLinesOfTheirFunctions() throws IOException {
    List<Finding> late = Launched.quick(Jobs.class, "twoWindows").findings(Check.LATE_EVENTS);

    assertThat(late)
        .extracting(Finding::operator)
        .containsExactly("TumblingEventTimeWindows #1", "TumblingEventTimeWindows #2");
    assertThat(line(late.get(0))).contains("a * b");
    assertThat(line(late.get(1))).contains("class Sum");
  }

  @Test
  void anAllowanceNamesOneOfThemOrAll() {
    assertThat(Launched.quick(Jobs.class, "allowsTheFirst").findings(Check.LATE_EVENTS))
        .extracting(Finding::operator)
        .containsExactly("TumblingEventTimeWindows #2");
    assertThat(Launched.quick(Jobs.class, "allowsBoth").passed().verdict().allowed()).hasSize(2);
  }

  @Test
  void aWindowJoinIsNotToldToUseASideOutput() throws IOException {
    Finding late = Launched.quick(Jobs.class, "joins").error(Check.LATE_EVENTS);

    assertThat(late.message()).contains("allowedLateness").doesNotContain("side output");
    assertThat(line(late)).contains("left - right");
  }

  @Test
  void theJdksTypeHasItsOwnAdviceAndFlinksIsNotMentioned() {
    assertThat(
            Launched.standard(Jobs.class, "fallsBackToKryo").warning(Check.SERIALIZATION).message())
        .contains("ZonedDateTime", "hold an Instant")
        .doesNotContain("POJO");
  }

  private static String line(Finding finding) throws IOException {
    String[] location = finding.location().split(":");
    return Files.readAllLines(
            Path.of("src/test/java/io/github/flinkverify/datastream/checks", location[0]))
        .get(Integer.parseInt(location[1]) - 1);
  }

  static class Sum implements ReduceFunction<Long> {
    @Override
    public Long reduce(Long a, Long b) {
      return a + b;
    }
  }

  static class Jobs {
    private static final TumblingEventTimeWindows SECONDS =
        TumblingEventTimeWindows.of(Duration.ofSeconds(1));

    @PipelineTest
    void twoWindows(Pipeline pipeline) {
      Input<Long> input = pipeline.input(Long.class).timestamps(time -> time);
      pipeline.output(input.stream().keyBy(n -> n % 2).window(SECONDS).reduce((a, b) -> a * b));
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
              .apply((left, right) -> left - right, Types.LONG));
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
      input.watermark(Instant.ofEpochMilli(5_000));
      input.send(100L);
    }
  }
}
