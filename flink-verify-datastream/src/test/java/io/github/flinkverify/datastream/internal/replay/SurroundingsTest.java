package io.github.flinkverify.datastream.internal.replay;

import static io.github.flinkverify.datastream.internal.replay.KeyedJob.DAY;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.START;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.launch;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged records, and task managers with other defaults. */
class SurroundingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"decoderKeepsTheRest", "countsBeforeItParses"})
  void aSkippedRecordThatSpoilsTheNextIsAnError(String job) {
    assertThat(launch(Jobs.class, job).error(Check.BAD_RECORD).message())
        .contains("Damaged: ", "in place of");
  }

  @ParameterizedTest
  @ValueSource(strings = {"decoderStartsAfresh", "parsesBeforeItCounts", "throwsOnBadInput"})
  void aRecordThatIsSkippedWholeOrRefusedIsNoFinding(String job) {
    launch(Jobs.class, job).clean(Check.BAD_RECORD);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dayInTheDefaultZone | default time zone is Pacific/
          upperCaseInTheDefaultLocale | default locale is
          """)
  void outputThatChangesWithADefaultIsAWarning(String job, String evidence) {
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    assertThat(launch(Jobs.class, job).warning(Check.TIME_ZONE).message()).contains(evidence);
    assertThat(TimeZone.getDefault()).isEqualTo(zone);
    assertThat(Locale.getDefault()).isEqualTo(locale);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"upperCaseInTheRootLocale", "dateThatIsPassedOn", "parsedAndFormattedInOneZone"})
  void outputThatStaysIsNoFinding(String job) {
    launch(Jobs.class, job).clean(Check.TIME_ZONE);
  }

  @Test
  void anOperatorThatReadsADefaultAndHasNoCopyIsListed() {
    assertThat(launch(Jobs.class, "fileNameInTheDefaultLocale").passed().outcomes(Check.TIME_ZONE))
        .singleElement()
        .satisfies(outcome -> assertThat(outcome.reason()).contains("must stay inside the job"));
  }

  static class Jobs {
    @PipelineTest
    void fileNameInTheDefaultLocale() throws Exception {
      map(line -> line.toUpperCase(Locale.getDefault()) + Files.exists(Path.of("lookup.csv")));
    }

    private static final List<String> LINES = List.of("roof,10", "roof,20", "roof,60");

    @PipelineTest
    void decoderKeepsTheRest() throws Exception {
      decode(false);
    }

    @PipelineTest
    void decoderStartsAfresh() throws Exception {
      decode(true);
    }

    @PipelineTest
    void countsBeforeItParses() throws Exception {
      average(true);
    }

    @PipelineTest
    void parsesBeforeItCounts() throws Exception {
      average(false);
    }

    @PipelineTest
    void throwsOnBadInput() throws Exception {
      map(line -> {
        try {
          return "" + Long.parseLong(line.substring(5));
        } catch (NumberFormatException e) {
          throw new IOException(line, e);
        }
      });
    }

    @PipelineTest
    void dayInTheDefaultZone() throws Exception {
      map(line ->
          Instant.ofEpochMilli(START).atZone(ZoneId.systemDefault()).toLocalDate().toString());
    }

    @PipelineTest
    void upperCaseInTheDefaultLocale() throws Exception {
      map(line -> ("site " + line).toUpperCase());
    }

    @PipelineTest
    void upperCaseInTheRootLocale() throws Exception {
      map(line -> ("site " + line).toUpperCase(Locale.ROOT));
    }

    @PipelineTest
    void parsedAndFormattedInOneZone() throws Exception {
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData("2026-03-02T10:00")
          .map(text -> LocalDateTime.parse(text).atZone(ZoneId.systemDefault()).toEpochSecond())
          .map(second -> Instant.ofEpochSecond(second).atZone(ZoneId.systemDefault()).getHour())
          .executeAndCollect(10);
    }

    @PipelineTest
    void dateThatIsPassedOn() throws Exception {
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(START, START + DAY)
          .map(millis -> new Date(millis))
          .executeAndCollect(10);
    }

    private static void map(MapFunction<String, String> function) throws Exception {
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(LINES)
          .map(function, Types.STRING)
          .executeAndCollect(10);
    }

    private static void decode(boolean afresh) throws Exception {
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData("1 2", "3 4", "5 6")
          .flatMap(new Summing(afresh))
          .executeAndCollect(10);
    }

    private static void average(boolean countFirst) throws Exception {
      new KeyedJob<>(LINES, line -> line.substring(0, 4))
          .run((line, scope) -> {
            try {
              long before = countFirst ? scope.count() : 0;
              long value = Long.parseLong(line.substring(5));
              scope.out().collect(value / (countFirst ? before : scope.count()) + "");
            } catch (NumberFormatException e) {
              // It is skipped.
            }
          });
    }
  }

  private static final class Summing implements FlatMapFunction<String, Integer> {
    private final boolean afresh;
    private int sum;

    Summing(boolean afresh) {
      this.afresh = afresh;
    }

    @Override
    public void flatMap(String line, Collector<Integer> out) {
      try {
        for (String number : line.split(" ")) {
          sum += Integer.parseInt(number);
        }
        out.collect(sum);
        sum = 0;
      } catch (NumberFormatException e) {
        sum = afresh ? 0 : sum;
      }
    }
  }
}
