package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records that two chained operators share once Flink stops copying them. */
class ObjectReuseTest {

  @Test
  void changingASharedRecordIsAnErrorInAJobThatReusesObjects() {
    assertThat(
            Launched.standard(Jobs.class, "changesWithReuseOn").error(Check.OBJECT_REUSE).message())
        .contains("passes with it off");
  }

  @Test
  void itIsAWarningInAJobThatLeavesReuseOff() {
    assertThat(
            Launched.standard(Jobs.class, "changesWithReuseOff")
                .warning(Check.OBJECT_REUSE)
                .message())
        .contains("leaves object reuse off");
  }

  @ParameterizedTest
  @CsvSource({"copiesWithReuseOn, false", "copiesWithReuseOff, false", "immutableRecords, true"})
  void aSoundJobPassesAndIsRunAgainOnlyIfItsRecordsCanChange(String job, boolean byItsTypes) {
    String coverage =
        Launched.standard(Jobs.class, job)
            .clean(Check.OBJECT_REUSE)
            .outcomes(Check.OBJECT_REUSE)
            .get(0)
            .detail();

    assertThat(coverage.startsWith("no record that can be changed"))
        .as(coverage)
        .isEqualTo(byItsTypes);
  }

  static class Jobs {
    @PipelineTest
    void changesWithReuseOn() throws Exception {
      branches(true, false);
    }

    @PipelineTest
    void changesWithReuseOff() throws Exception {
      branches(false, false);
    }

    @PipelineTest
    void copiesWithReuseOn() throws Exception {
      branches(true, true);
    }

    @PipelineTest
    void copiesWithReuseOff() throws Exception {
      branches(false, true);
    }

    @PipelineTest
    void immutableRecords() throws Exception {
      assertEquals(4, total(env().fromData(steady(4, 2)).map(event -> event).map(event -> event)));
    }

    private static void branches(boolean reuse, boolean copies) throws Exception {
      DataStream<int[]> ones =
          env("pipeline.object-reuse", String.valueOf(reuse))
              .fromData(steady(4, 2))
              .map(event -> new int[] {1});
      MapFunction<int[], Event> raise =
          given -> {
            int[] own = copies ? given.clone() : given;
            return new Event("k", 0, ++own[0]);
          };
      assertEquals(16, total(ones.map(raise).union(ones.map(raise))));
    }
  }
}
