package io.github.flinkverify.spark;

import static io.github.flinkverify.spark.Orders.COLUMNS;
import static io.github.flinkverify.spark.Orders.order;
import static io.github.flinkverify.spark.Orders.watermarked;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.BoundedKeys;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsWithStateFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Leaks that five tidy rows must show. */
class SmallTestsTest {
  @Test
  void aDeduplicationThatNoWatermarkEvictsIsNamed() throws Exception {
    Finding finding = Launched.quick(Jobs.class, "keepsEveryAmount").only(Check.STATE_GROWTH);

    assertThat(finding.severity()).isEqualTo(Severity.WARNING);
    assertThat(finding.operator()).isEqualTo("dropDuplicates(amount)");
    assertThat(finding.message()).contains("dropDuplicatesWithinWatermark()");
  }

  @Test
  void productionsFactsMakeItAnErrorOrSettleIt() throws Exception {
    try {
      System.setProperty("flink-verify.production.rate", "5000/s");
      Finding finding = Launched.quick(Jobs.class, "keepsEveryAmount").only(Check.STATE_GROWTH);
      assertThat(finding.severity()).isEqualTo(Severity.ERROR);
      assertThat(finding.message())
          .startsWith("At 5,000 events/s, \"seen\" grows by 11.1 GB a day");

      System.setProperty("flink-verify.production.keys", "1000");
      assertThat(Launched.quick(Jobs.class, "keepsEveryAmount").passed().verdict().notices())
          .anyMatch(it -> it.contains("levels off comes to 32 kB"));
    } finally {
      System.clearProperty("flink-verify.production.rate");
      System.clearProperty("flink-verify.production.keys");
    }
  }

  @Test
  void theSideOfAJoinThatNoWatermarkEvictsIsAnError() throws Exception {
    Finding finding = Launched.quick(Jobs.class, "boundsOneSide").only(Check.STATE_GROWTH);

    assertThat(finding.severity()).isEqualTo(Severity.ERROR);
    assertThat(finding.message()).contains("\"left\" keeps every record");
  }

  @Test
  void aGroupThatGrowsWhileItsTimeoutIsRenewedIsNamed() throws Exception {
    assertThat(Launched.quick(Jobs.class, "renewsAndAppends").only(Check.STATE_GROWTH).message())
        .contains("puts off its timeout");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"keepsEveryRegion", "keepsBoundedAmounts", "boundsBothSides", "renewsAndReplaces"})
  void theirSoundTwinsAreLeftAlone(String twin) throws Exception {
    assertThat(Launched.quick(Jobs.class, twin).passed().verdict().findings()).isEmpty();
  }

  static class Jobs {
    @PipelineTest
    void keepsEveryAmount(Pipeline pipeline) {
      deduplicate(pipeline, "amount");
    }

    @PipelineTest
    @BoundedKeys("dropDuplicates(amount)")
    void keepsBoundedAmounts(Pipeline pipeline) {
      deduplicate(pipeline, "amount");
    }

    @PipelineTest
    void keepsEveryRegion(Pipeline pipeline) {
      deduplicate(pipeline, "region");
    }

    @PipelineTest
    void boundsOneSide(Pipeline pipeline) {
      join(pipeline, "r.time >= l.time");
    }

    @PipelineTest
    void boundsBothSides(Pipeline pipeline) {
      join(pipeline, "r.time BETWEEN l.time AND l.time + INTERVAL 1 HOUR");
    }

    @PipelineTest
    void renewsAndAppends(Pipeline pipeline) {
      remember(pipeline, 100_000);
    }

    @PipelineTest
    void renewsAndReplaces(Pipeline pipeline) {
      remember(pipeline, 2);
    }

    private static void deduplicate(Pipeline pipeline, String key) {
      Input<Row> orders = pipeline.input(COLUMNS);
      pipeline.output(watermarked(orders).dropDuplicates(key));
      sendFive(orders);
    }

    private static void join(Pipeline pipeline, String times) {
      Input<Row> left = pipeline.input(COLUMNS);
      Input<Row> right = pipeline.input(COLUMNS);
      pipeline.output(
          watermarked(left)
              .as("l")
              .join(watermarked(right).as("r"), expr("l.region = r.region AND " + times))
              .select("l.region"));
      left.send(order("US", 1, "10:00"), order("EU", 2, "10:00"));
      right.send(order("US", 1, "10:01"));
    }

    private static void remember(Pipeline pipeline, int most) {
      MapGroupsWithStateFunction<String, Row, byte[], String> remember =
          (region, rows, state) -> {
            state.update(new byte[Math.min(most, 1 + (state.exists() ? state.get().length : 0))]);
            state.setTimeoutDuration("1 hour");
            return region;
          };
      Input<Row> orders = pipeline.input(COLUMNS);
      pipeline.output(
          orders.stream()
              .groupByKey((MapFunction<Row, String>) row -> row.getString(0), Encoders.STRING())
              .mapGroupsWithState(
                  remember,
                  Encoders.BINARY(),
                  Encoders.STRING(),
                  GroupStateTimeout.ProcessingTimeTimeout()),
          OutputMode.Update());
      sendFive(orders);
    }

    private static void sendFive(Input<Row> orders) {
      orders.send(order("US", 1, "10:00"), order("EU", 2, "10:00"));
      orders.send(order("US", 3, "10:01"), order("EU", 2, "10:01"));
      orders.send(order("US", 4, "10:02"));
    }
  }
}
