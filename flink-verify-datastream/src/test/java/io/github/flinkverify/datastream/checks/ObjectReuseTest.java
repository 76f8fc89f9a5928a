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
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple1;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
  @CsvSource({
    "copiesWithReuseOn, false",
    "copiesWithReuseOff, false",
    "immutableRecords, true",
    "onlyReads, true"
  })
  void aSoundJobPassesAndIsRunAgainOnlyIfItsRecordsCanChange(String job, boolean withoutARun) {
    String coverage =
        Launched.standard(Jobs.class, job)
            .clean(Check.OBJECT_REUSE)
            .outcomes(Check.OBJECT_REUSE)
            .get(0)
            .detail();

    assertThat(coverage.startsWith("no chain hands a record")).as(coverage).isEqualTo(withoutARun);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "throughASetter",
        "throughAnInheritedMethod",
        "throughAnInterface",
        "behindAReader"
      })
  void aChangeIsFoundHoweverItIsMade(String job) {
    Launched.standard(Jobs.class, job).warning(Check.OBJECT_REUSE);
  }

  /** Something that can be counted up. */
  public interface Raised {
    int raise();
  }

  /** A record that can be changed. */
  public static class Count implements Raised {
    public int value = 1;

    public int getValue() {
      return value;
    }

    @Override
    public int raise() {
      return ++value;
    }
  }

  /** One that is changed by a library's method. */
  public static class Single extends Tuple1<Integer> {
    public Single() {
      super(1);
    }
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

    @PipelineTest
    void onlyReads() throws Exception {
      assertThat(
              counts()
                  .assignTimestampsAndWatermarks(
                      WatermarkStrategy.<Count>forBoundedOutOfOrderness(Duration.ofSeconds(1))
                          .withTimestampAssigner((count, previous) -> count.getValue()))
                  .filter(count -> count.value > 0)
                  .map(count -> "n" + count.value)
                  .executeAndCollect(10))
          .containsExactly("n1", "n1", "n1", "n1");
    }

    @PipelineTest
    void throughASetter() throws Exception {
      assertEachBranchSeesItsOwn(counts(), count -> count.raise());
    }

    @PipelineTest
    void throughAnInterface() throws Exception {
      assertEachBranchSeesItsOwn(counts(), count -> ((Raised) count).raise());
    }

    @PipelineTest
    void behindAReader() throws Exception {
      assertEachBranchSeesItsOwn(counts().filter(count -> count.value > 0), count -> ++count.value);
    }

    @PipelineTest
    void throughAnInheritedMethod() throws Exception {
      assertEachBranchSeesItsOwn(
          env().fromData(steady(4, 2)).map(event -> new Single()),
          single -> {
            single.setFields(single.f0 + 1);
            return single.f0;
          });
    }

    private static DataStream<Count> counts() {
      return env().fromData(steady(4, 2)).map(event -> new Count());
    }

    private static <T> void assertEachBranchSeesItsOwn(
        DataStream<T> ones, MapFunction<T, Integer> raise) throws Exception {
      assertThat(ones.map(raise, Types.INT).union(ones.map(raise, Types.INT)).executeAndCollect(10))
          .hasSize(8)
          .containsOnly(2);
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
