package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.at;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.table.SqlPipeline;
import io.github.flinkverify.table.TableOutput;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.ArgumentTrait;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.ProcessTableFunction;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operators of SQL that hide their losses or their state. */
class SqlOperatorsTest {

  private static final String ASYNC = "flink.table.exec.async-state.enabled";

  @Test
  void aRowThatComesTooLateForAFunctionsOrderIsCounted() {
    assertThat(Launched.quick(Jobs.class, "orderedFunction").error(Check.LATE_EVENTS).count())
        .isEqualTo(1);
  }

  @Test
  void aFunctionThatSeesEveryRowPasses() {
    Launched.quick(Jobs.class, "unorderedFunction").clean(Check.LATE_EVENTS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"false", "true"})
  void theKeysInTheCacheOfATopOneAreALeak(String async) {
    assertThat(
            Launched.with(Map.of("depth", "quick", ASYNC, async), Jobs.class, "topOne")
                .error(Check.STATE_GROWTH)
                .message())
        .contains("Top-N");
  }

  @Test
  void aRowThatMissesAWindowOnAsynchronousStateIsCounted() {
    Launched run =
        Launched.with(
            Map.of(
                "depth",
                "quick",
                ASYNC,
                "true",
                "flink.table.optimizer.agg-phase-strategy",
                "ONE_PHASE"),
            Jobs.class,
            "tumble");

    assertThat(run.error(Check.LATE_EVENTS).count()).isEqualTo(1);
  }

  @Test
  void partialAggregatesThatCheckpointsFlushedAreNotGrownIntoALeak() {
    Launched run = Launched.standard(Jobs.class, "twoPhasesWithCheckpoints").passed();

    assertThat(run.findings(Check.STATE_GROWTH)).isEmpty();
    assertThat(run.outcomes(Check.STATE_GROWTH))
        .anyMatch(it -> it.detail().contains("only Flink can make"));
  }

  @Test
  void theCommonOperatorsAreAllKnown() {
    Launched.quick(Jobs.class, "joinAndGroup").clean(Check.LATE_EVENTS).clean(Check.CONFIGURATION);
  }

  @ParameterizedTest
  @CsvSource({"joinAndGroup, 1", "plainFunction, 1", "rememberingFunction, 6"})
  void aQueryMeetsEveryFailureOnlyIfItsOwnFunctionsCouldTellThemApart(String job, int failures) {
    assertThat(
            Launched.standard(Jobs.class, job).passed().outcomes(Check.RECOVERY).stream()
                .filter(it -> it.status() == Outcome.Status.PASSED)
                .flatMap(it -> Stream.of(it.detail().split("; "))))
        .hasSize(failures);
  }

  /** Keeps nothing. */
  public static final class Twice extends ScalarFunction {
    public Long eval(Long number) {
      return 2 * number;
    }
  }

  /** Keeps its argument in a field. */
  public static final class Latest extends ScalarFunction {
    private long last;

    public Long eval(Long number) {
      last = number;
      return last;
    }
  }

  /** Emits each row's time. */
  public static final class Times extends ProcessTableFunction<Long> {
    public void eval(
        @ArgumentHint({ArgumentTrait.SET_SEMANTIC_TABLE, ArgumentTrait.REQUIRE_ON_TIME})
            Row input) {
      collect(input.getFieldAs("millis"));
    }
  }

  static class Jobs {
    private static final List<Event> ONE_LATE =
        List.of(at(1_000), at(12_000), at(13_000), at(5_000));

    @PipelineTest
    void orderedFunction() throws Exception {
      assertEquals(
          3,
          rows(
              ONE_LATE,
              "SELECT * FROM Times(input => TABLE events PARTITION BY `key` ORDER BY ts, on_time => DESCRIPTOR(ts))"));
    }

    @PipelineTest
    void unorderedFunction() throws Exception {
      assertEquals(
          4,
          rows(
              ONE_LATE,
              "SELECT * FROM Times(input => TABLE events PARTITION BY `key`, on_time => DESCRIPTOR(ts))"));
    }

    @PipelineTest
    void topOne() throws Exception {
      assertEquals(
          400,
          rows(
              steady(400, 400),
              "SELECT `key` FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY `key` ORDER BY millis DESC) AS n FROM events) WHERE n = 1"));
    }

    @PipelineTest
    void tumble() throws Exception {
      assertEquals(
          2,
          rows(
              ONE_LATE,
              "SELECT COUNT(*) FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY `key`, window_start, window_end"));
    }

    @PipelineTest
    void twoPhasesWithCheckpoints(SqlPipeline job) {
      job.execute(
          "CREATE TABLE clicks (page STRING, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts - INTERVAL '2' SECOND) WITH ('connector' = 'kafka')");
      TableOutput counts =
          job.query(
              "SELECT page, COUNT(*) FROM TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY page, window_start, window_end");
      for (int second = 1; second <= 24; second++) {
        job.input("clicks")
            .insert("home", Instant.parse("2026-03-01T10:00:00Z").plusSeconds(second));
        if (second % 7 == 0) {
          job.checkpoint();
        }
      }
      assertThat(counts.table()).hasSize(2);
    }

    @PipelineTest
    void joinAndGroup() throws Exception {
      assertEquals(
          2,
          rows(
              steady(2, 2),
              "SELECT a.`key`, COUNT(*) FROM (SELECT DISTINCT `key` FROM events) a JOIN events b ON a.`key` = b.`key` GROUP BY a.`key`"));
    }

    @PipelineTest
    void plainFunction() throws Exception {
      assertEquals(
          24,
          rows(
              steady(24, 2),
              "SELECT `key`, MAX(Twice(millis)) FROM events GROUP BY `key`, millis"));
    }

    @PipelineTest
    void rememberingFunction() throws Exception {
      assertEquals(
          40,
          rows(
              steady(40, 2),
              "SELECT `key`, MAX(Latest(millis)) FROM events GROUP BY `key`, millis"));
    }

    private static int rows(List<Event> input, String query) throws Exception {
      DataStream<Event> events = timed(input);
      StreamTableEnvironment tables =
          StreamTableEnvironment.create(events.getExecutionEnvironment());
      tables.createTemporarySystemFunction("Times", Times.class);
      tables.createTemporarySystemFunction("Twice", Twice.class);
      tables.createTemporarySystemFunction("Latest", Latest.class);
      tables.createTemporaryView(
          "events",
          events,
          Schema.newBuilder()
              .columnByMetadata("ts", DataTypes.TIMESTAMP_LTZ(3), "rowtime")
              .watermark("ts", "SOURCE_WATERMARK()")
              .build());
      int rows = 0;
      try (CloseableIterator<Row> result = tables.executeSql(query).collect()) {
        for (; result.hasNext(); result.next()) {
          rows++;
        }
      }
      return rows;
    }
  }
}
