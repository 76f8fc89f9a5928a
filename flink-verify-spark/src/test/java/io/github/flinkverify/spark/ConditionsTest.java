package io.github.flinkverify.spark;

import static io.github.flinkverify.spark.Orders.COLUMNS;
import static io.github.flinkverify.spark.Orders.order;
import static io.github.flinkverify.spark.Orders.perWindow;
import static io.github.flinkverify.spark.Orders.row;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.size;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Omission;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsWithStateFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConditionsTest {

  private static Function<Input<Row>, Dataset<Row>> release;
  private static int steps;
  private static final AtomicLong NUMBER = new AtomicLong();

  @Test
  void aSoundScriptSurvivesACrashAReplayAndRocksDb() throws Exception {
    Launched test = Launched.standard(Jobs.class, "sound").passed();

    assertThat(test.verdict().findings()).isEmpty();
    assertThat(test.outcomes(Check.STATE_BACKEND)).containsExactly("PASSED");
    assertThat(test.outcomes(Check.RECOVERY))
        .contains("PASSED", "Spark keeps the number of state partitions in the checkpoint");
  }

  @Test
  void aPassSaysWhatTheQueryMetAndAllElseIsInapplicable() throws Exception {
    List<Outcome> outcomes = Launched.standard(Jobs.class, "sound").passed().verdict().conditions();

    assertThat(outcomes)
        .filteredOn(it -> it.status() == Outcome.Status.NOT_RUN)
        .extracting(Outcome::cause)
        .containsOnly(Omission.Cause.INAPPLICABLE);
    assertThat(outcomes)
        .extracting(Outcome::detail)
        .contains(
            "a restart after 1 row; a replay of a batch that had been written and not committed",
            "the state of query 1 in RocksDBStateStoreProvider");
  }

  @Test
  void outputThatAReplayChangesUnnoticedIsNoPass() throws Exception {
    Launched test = Launched.standard(Jobs.class, "numbersItsRows").passed();

    assertThat(test.only(Check.RECOVERY).message()).contains("the test's assertions do not notice");
    assertThat(test.outcomes(Check.RECOVERY)).doesNotContain("PASSED");
  }

  @Test
  void aSoundBatchJobPassesInParallel() throws Exception {
    assertThat(Launched.standard(Jobs.class, "counts").passed().outcomes(Check.PARALLELISM))
        .containsExactly("PASSED");
  }

  @Test
  void aSelfStartedQueryHasItsBatchesReplayed() throws Exception {
    Launched test = Launched.standard(Jobs.class, "appendsFromFiles");

    test.only(Check.RECOVERY);
    assertThat(test.verdict().jobs().get(0).inputRecords()).isEqualTo(2);
  }

  @Test
  void aBatchJobThatAssumesOnePartitionFailsAsParallelism() throws Exception {
    Launched test = Launched.standard(Jobs.class, "countsPerPartition");

    test.only(Check.PARALLELISM);
    assertThat(test.outcomes(Check.RECOVERY)).containsExactly("the test ran no streaming query");
  }

  @Test
  void aListThatGrowsUnderOneKeyIsFound() throws Exception {
    Finding finding = Launched.quick(Jobs.class, "collects").only(Check.STATE_GROWTH);

    assertThat(finding.severity()).isEqualTo(Severity.ERROR);
    assertThat(finding.operator()).isEqualTo("groupBy(region)");
    assertThat(finding.message()).contains("under the same keys");
  }

  @Test
  void groupsLeakUnlessEachHasATimeoutPending() throws Exception {
    assertThat(Launched.quick(Jobs.class, "setsTimeouts").passed().verdict().findings()).isEmpty();
    assertThat(Launched.quick(Jobs.class, "setsNoTimeout").only(Check.STATE_GROWTH).count())
        .isEqualTo(300);
  }

  @Test
  void aBaselineRefusesAnotherKeyTypeAndNoticesOtherInput(@TempDir Path folder) throws Exception {
    String baselines = "flink-verify.baselines";
    Map<String, String> checking =
        Map.of(
            baselines,
            folder.toString(),
            "flink-verify.depth",
            "standard",
            "flink-verify.check.recovery",
            "off",
            "flink-verify.check.state-backend",
            "off");
    release = Orders::perRegion;
    steps = 2;
    Launched.with(
            Map.of(baselines, folder.toString(), "flink-verify.storeBaselines", "true"),
            Jobs.class,
            "released")
        .passed();

    release = orders -> orders.stream().groupBy("amount").count();
    assertThat(Launched.with(checking, Jobs.class, "released").only(Check.UPGRADE).message())
        .contains("no longer restores", "LongType");

    release = Orders::perRegion;
    steps = 4;
    assertThat(
            Launched.with(checking, Jobs.class, "released").passed().only(Check.UPGRADE).message())
        .contains("input has changed");
  }

  @Test
  void aFailedAssertionShowsTheStepsAndTheWatermark() throws Exception {
    Throwable failure = Launched.quick(Jobs.class, "expectsTooEarly").failure();

    assertThat(failure.getSuppressed()[0])
        .hasMessageContaining("=>  1. input 1: send [US,1,")
        .hasMessageContaining("watermark 2025-03-01T10:00:00Z");
  }

  static class Jobs {

    @PipelineTest(exactlyOnce = true)
    void sound(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      Output<Row> revenue = pipeline.output(perWindow(orders));
      orders.send(order("US", 1, "10:01"));
      orders.send(order("US", 2, "10:02"), order("US", 4, "10:06"));
      assertThat(revenue.take()).containsExactly(row("US", 3L));
      assertThat(pipeline.state("groupBy").entries()).isOne();
    }

    @PipelineTest(exactlyOnce = true)
    void appendsFromFiles(SparkSession spark, @TempDir Path folder) throws Exception {
      Files.writeString(folder.resolve("words.txt"), "a\nb\n");
      List<String> written = new CopyOnWriteArrayList<>();
      VoidFunction2<Dataset<String>, Long> sink =
          (batch, id) -> written.addAll(batch.collectAsList());
      spark
          .readStream()
          .textFile(folder.toString())
          .writeStream()
          .trigger(Trigger.AvailableNow())
          .foreachBatch(sink)
          .start()
          .awaitTermination();
      assertThat(written).containsExactly("a", "b");
    }

    @PipelineTest(exactlyOnce = true, parallelism = 1)
    void numbersItsRows(Pipeline pipeline) {
      NUMBER.set(0);
      Input<Long> ids = pipeline.input(Encoders.LONG());
      Output<Long> numbers =
          pipeline.output(
              ids.stream()
                  .map((MapFunction<Long, Long>) id -> NUMBER.incrementAndGet(), Encoders.LONG()));
      ids.send(1L);
      ids.send(2L, 3L);
      assertThat(numbers.take()).hasSize(3);
    }

    @PipelineTest
    void counts(SparkSession spark) {
      assertThat(spark.range(10).count()).isEqualTo(10);
    }

    @PipelineTest
    void countsPerPartition(SparkSession spark) {
      MapPartitionsFunction<Long, Long> count =
          rows -> {
            long[] seen = {0};
            rows.forEachRemaining(row -> seen[0]++);
            return List.of(seen[0]).iterator();
          };
      assertThat(spark.range(10).mapPartitions(count, Encoders.LONG()).collectAsList())
          .containsExactly(10L);
    }

    @PipelineTest
    void collects(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      pipeline.output(
          orders.stream().groupBy("region").agg(size(collect_list("amount"))), OutputMode.Update());
      for (int i = 0; i < 4; i++) {
        orders.send(Collections.nCopies(50, order("US", i, "10:00")));
      }
    }

    @PipelineTest
    void setsTimeouts(Pipeline pipeline) {
      remember(pipeline, true);
    }

    @PipelineTest
    void setsNoTimeout(Pipeline pipeline) {
      remember(pipeline, false);
    }

    private static void remember(Pipeline pipeline, boolean timeouts) {
      MapGroupsWithStateFunction<Long, Long, Long, Long> remember =
          (id, rows, state) -> {
            state.update(id);
            if (timeouts) {
              state.setTimeoutDuration("1 hour");
            }
            return id;
          };
      Encoder<Long> longs = Encoders.LONG();
      Input<Long> ids = pipeline.input(longs);
      pipeline.output(
          ids.stream()
              .groupByKey((MapFunction<Long, Long>) id -> id, longs)
              .mapGroupsWithState(
                  remember, longs, longs, GroupStateTimeout.ProcessingTimeTimeout()),
          OutputMode.Update());
      ids.send(LongStream.range(0, 300).boxed().toList());
    }

    @PipelineTest
    void released(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      Output<Row> groups = pipeline.output(release.apply(orders), OutputMode.Complete());
      for (int i = 0; i < steps; i++) {
        orders.send(order("US", 1, "10:00"));
      }
      assertThat(groups.take()).hasSize(1);
    }

    @PipelineTest
    void expectsTooEarly(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      Output<Row> revenue = pipeline.output(perWindow(orders));
      orders.send(order("US", 1, "10:01"));
      assertThat(revenue.take()).isNotEmpty();
    }
  }
}
