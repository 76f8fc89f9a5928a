package io.github.flinkverify.spark;

import static io.github.flinkverify.spark.Orders.COLUMNS;
import static io.github.flinkverify.spark.Orders.order;
import static io.github.flinkverify.spark.Orders.perWindow;
import static io.github.flinkverify.spark.Orders.watermarked;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.session_window;
import static org.apache.spark.sql.functions.window;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spi.Finding;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.OutputMode;
import org.junit.jupiter.api.Test;

class LateRowsTest {

  @Test
  void aRowInSlidingWindowsIsLateOnceAndOnlyWhenAllHaveClosed() throws Exception {
    Finding finding = Launched.quick(Jobs.class, "sliding").only(Check.LATE_EVENTS);

    assertThat(finding.count()).isEqualTo(2);
    assertThat(finding.message())
        .startsWith("2 of 6 events arrived after their window had closed")
        .contains("Worst: Row[region=US, time=", "1,200,000 ms (20m) behind", "allows 60,000 ms");
  }

  @Test
  void aRowIsLateForASessionWhenItsGapHasPassed() throws Exception {
    assertThat(Launched.quick(Jobs.class, "sessions").only(Check.LATE_EVENTS).count()).isEqualTo(3);
  }

  @Test
  void withoutAWindowARowAtTheWatermarkIsLate() throws Exception {
    assertThat(Launched.quick(Jobs.class, "distinct").only(Check.LATE_EVENTS).count()).isEqualTo(4);
  }

  @Test
  void aLateDuplicateIsNoLossButALateNewRowIs() throws Exception {
    assertThat(Launched.quick(Jobs.class, "resent").passed().outcomes(Check.LATE_EVENTS))
        .containsExactly("PASSED");
    assertThat(Launched.quick(Jobs.class, "newAndResent").only(Check.LATE_EVENTS).count()).isOne();
  }

  @Test
  void aJoinCountsBothOfItsSides() throws Exception {
    assertThat(Launched.quick(Jobs.class, "join").only(Check.LATE_EVENTS).count()).isEqualTo(8);
  }

  @Test
  void completeModeDropsNothing() throws Exception {
    assertThat(Launched.quick(Jobs.class, "complete").passed().outcomes(Check.LATE_EVENTS))
        .containsExactly("PASSED");
  }

  @Test
  void aBatchThatASelfStartedSinkRunsTwiceCountsOnce() throws Exception {
    assertThat(Launched.quick(Jobs.class, "twoActions").only(Check.LATE_EVENTS).count())
        .isEqualTo(3);
  }

  @Test
  void whereRowsCannotBeToldApartSparksCountIsGivenAsALowerBound() throws Exception {
    Finding finding = Launched.quick(Jobs.class, "shuffledWindows").only(Check.LATE_EVENTS);

    assertThat(finding.message()).startsWith("At least 2 of 6 events");
  }

  @Test
  void inARandomScriptEveryRowIsEitherCountedOrReportedLate() throws Exception {
    Finding finding = Launched.quick(Jobs.class, "random").only(Check.LATE_EVENTS);

    assertThat(finding.count()).isEqualTo(Jobs.lost.get()).isGreaterThan(20);
  }

  static class Jobs {

    private static final AtomicLong lost = new AtomicLong();

    @PipelineTest(parallelism = 3)
    void random(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      Output<Row> counts = pipeline.output(perWindow(orders));
      Random random = new Random(7);
      for (int step = 0; step < 5; step++) {
        int newest = 20 + 7 * step;
        orders.send(
            random
                .ints(60, newest - 20, newest + 1)
                .mapToObj(minute -> order("R" + minute % 3, 1, "10:%02d".formatted(minute)))
                .toList());
      }
      orders.end();
      lost.set(300 - counts.take().stream().mapToLong(row -> row.getLong(1)).sum());
    }

    // The first step puts the watermark at 10:19.
    private static void disorder(Input<Row> orders) {
      orders.send(order("US", 1, "10:20"));
      stragglers(orders);
    }

    private static void stragglers(Input<Row> orders) {
      orders.send(
          order("US", 1, "10:00"),
          order("US", 1, "10:01"),
          order("US", 1, "10:12"),
          order("US", 1, "10:19"),
          order("US", 1, "10:19:00.001"));
    }

    @PipelineTest
    void sliding(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      pipeline.output(
          watermarked(orders)
              .groupBy(window(col("time"), "10 minutes", "5 minutes"), col("region"))
              .count());
      disorder(orders);
    }

    @PipelineTest
    void shuffledWindows(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      pipeline.output(
          watermarked(orders)
              .select(window(col("time"), "10 minutes", "5 minutes"), col("region"))
              .repartition(col("region"))
              .groupBy("window", "region")
              .count());
      disorder(orders);
    }

    @PipelineTest
    void sessions(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      pipeline.output(
          watermarked(orders)
              .groupBy(session_window(col("time"), "5 minutes"), col("region"))
              .count());
      disorder(orders);
    }

    @PipelineTest
    void distinct(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      Output<Row> kept = pipeline.output(watermarked(orders).dropDuplicates("time"));
      disorder(orders);
      assertThat(kept.take()).hasSize(2);
    }

    @PipelineTest
    void resent(Pipeline pipeline) {
      afterTwoOrders(pipeline, order("US", 1, "10:00"));
    }

    @PipelineTest
    void newAndResent(Pipeline pipeline) {
      afterTwoOrders(
          pipeline, order("US", 1, "10:00"), order("US", 3, "10:01"), order("US", 3, "10:01"));
    }

    private static void afterTwoOrders(Pipeline pipeline, Row... late) {
      Input<Row> orders = pipeline.input(COLUMNS);
      Output<Row> kept =
          pipeline.output(watermarked(orders).dropDuplicatesWithinWatermark("amount"));
      orders.send(order("US", 1, "10:00"));
      orders.send(order("US", 2, "10:20"));
      orders.send(late);
      assertThat(kept.take()).hasSize(2);
    }

    @PipelineTest
    void join(Pipeline pipeline) {
      Input<Row> left = pipeline.input(COLUMNS);
      Input<Row> right = pipeline.input(COLUMNS);
      pipeline.output(
          watermarked(left)
              .as("l")
              .join(watermarked(right).as("r"), expr("l.region = r.region AND l.time = r.time"))
              .select("l.region"));
      left.send(order("US", 1, "10:20"));
      disorder(right);
      stragglers(left);
    }

    @PipelineTest
    void complete(Pipeline pipeline) {
      Input<Row> orders = pipeline.input(COLUMNS);
      Output<Row> table = pipeline.output(perWindow(orders), OutputMode.Complete());
      disorder(orders);
      assertThat(table.take()).hasSize(4);
    }

    @PipelineTest
    void twoActions(Pipeline pipeline) throws Exception {
      Input<Row> orders = pipeline.input(COLUMNS);
      VoidFunction2<Dataset<Row>, Long> sink =
          (batch, id) -> assertThat(batch.collectAsList()).hasSameSizeAs(batch.collectAsList());
      perWindow(orders).writeStream().outputMode("update").foreachBatch(sink).start();
      disorder(orders);
    }
  }
}
