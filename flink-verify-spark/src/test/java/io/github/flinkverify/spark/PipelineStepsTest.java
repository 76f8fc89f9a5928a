package io.github.flinkverify.spark;

import static io.github.flinkverify.spark.Orders.COLUMNS;
import static io.github.flinkverify.spark.Orders.at;
import static io.github.flinkverify.spark.Orders.order;
import static io.github.flinkverify.spark.Orders.perRegion;
import static io.github.flinkverify.spark.Orders.perWindow;
import static io.github.flinkverify.spark.Orders.row;
import static io.github.flinkverify.spark.Orders.watermarked;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.recording.Recording;
import io.github.flinkverify.recording.RecordingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsWithStateFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import org.junit.jupiter.api.io.TempDir;

class PipelineStepsTest {

  @PipelineTest
  void aWindowIsWrittenWhenTheWatermarkReachesItsEnd(Pipeline pipeline) {
    Input<Row> orders = pipeline.input(COLUMNS);
    Output<Row> revenue = pipeline.output(perWindow(orders));

    orders.send(order("US", 100, "10:01"), order("US", 200, "10:03"));
    orders.watermark(at("10:04:59.999"));
    assertThat(revenue.take()).isEmpty();
    assertThat(pipeline.state("groupBy").entries()).isOne();

    orders.watermark(at("10:05"));
    assertThat(revenue.take()).containsExactly(row("US", 300L));
    assertThat(pipeline.state("groupBy(window, region)").entries()).isZero();
    assertThatThrownBy(() -> orders.watermark(at("10:04"))).hasMessageContaining("must be after");
  }

  @PipelineTest
  void updateModeGivesChangesAndCompleteModeTheTable(Pipeline pipeline) {
    Input<Row> orders = pipeline.input(COLUMNS);
    Output<Row> changes = pipeline.output(perRegion(orders), OutputMode.Update());
    Output<Row> table = pipeline.output(perRegion(orders), OutputMode.Complete());

    orders.send(order("US", 1, "10:00"), order("EU", 2, "10:00"));
    assertThat(changes.take()).containsExactlyInAnyOrder(row("US", 1L), row("EU", 2L));
    pipeline.crashAndRestore();
    orders.send(order("US", 4, "10:00"));

    assertThat(changes.take()).containsExactly(row("US", 5L));
    assertThat(table.take()).containsExactlyInAnyOrder(row("US", 5L), row("EU", 2L));
    assertThatThrownBy(() -> pipeline.state("groupBy")).hasMessageContaining("Several states");
  }

  @PipelineTest
  void aJoinFollowsItsSlowestInputEvenAcrossARestart(Pipeline pipeline) {
    Input<Row> orders = pipeline.input(COLUMNS);
    Input<Row> refunds = pipeline.input(COLUMNS);
    Dataset<Row> joined =
        watermarked(orders)
            .as("o")
            .join(
                watermarked(refunds).as("r"),
                expr(
                    "o.region = r.region AND r.time BETWEEN o.time AND o.time + INTERVAL 1 MINUTE"),
                "leftOuter")
            .select("o.amount", "r.amount");
    Output<Row> output = pipeline.output(joined);

    orders.send(order("US", 1, "10:00"), order("US", 2, "10:00"));
    orders.watermark(at("10:30"));
    assertThat(output.take()).isEmpty();
    State waiting = pipeline.state("join", "left");
    assertThat(waiting.keys()).containsExactly(row("US"));
    assertThat(waiting.values("US")).extracting(it -> it.get(1)).containsExactlyInAnyOrder(1L, 2L);

    pipeline.crashAndRestore();
    refunds.end();
    assertThat(output.take()).containsExactlyInAnyOrder(row(1L, null), row(2L, null));
    assertThatThrownBy(refunds::send).hasMessage("input 2 has ended.");
  }

  @PipelineTest
  void aQueryWithProcessingTimeTimeoutsGoesQuiet(Pipeline pipeline) {
    Input<String> words = pipeline.input(Encoders.STRING());
    MapGroupsWithStateFunction<String, String, Long, Long> count =
        (word, seen, state) -> {
          state.update((state.exists() ? state.get() : 0) + 1);
          state.setTimeoutDuration("1 hour");
          return state.get();
        };
    Dataset<Long> counts =
        words.stream()
            .groupByKey((MapFunction<String, String>) word -> word, Encoders.STRING())
            .mapGroupsWithState(
                count, Encoders.LONG(), Encoders.LONG(), GroupStateTimeout.ProcessingTimeTimeout());
    Output<Long> output = pipeline.output(counts, OutputMode.Update());

    words.send("a");
    words.send("a");

    assertThat(output.take()).containsExactly(1L, 2L);
    assertThat(pipeline.state("flatMapGroupsWithState").keys()).containsExactly(row("a"));
  }

  @PipelineTest
  void stepsAlsoMoveAQueryThatTheTestStarted(Pipeline pipeline, SparkSession spark)
      throws Exception {
    Input<Row> orders = pipeline.input(COLUMNS);
    perWindow(orders).writeStream().format("memory").queryName("revenue").start();

    orders.send(order("US", 1, "10:01"));
    orders.send(order("US", 2, "10:06"));

    assertThat(spark.table("revenue").collectAsList()).containsExactly(row("US", 1L));
    assertThatThrownBy(() -> orders.watermark(at("10:10"))).hasMessageContaining("Only events");
    assertThatThrownBy(pipeline::crashAndRestore).hasMessageContaining("Pipeline.start()");
  }

  @PipelineTest
  void theJobsOwnExceptionComesOutOfTheStepThatCausedIt(Pipeline pipeline) {
    Input<String> texts = pipeline.input(Encoders.STRING());
    pipeline.output(texts.stream().map((MapFunction<String, Long>) Long::valueOf, Encoders.LONG()));

    texts.send("1");

    assertThatThrownBy(() -> texts.send("one")).isInstanceOf(NumberFormatException.class);
  }

  @PipelineTest
  void aRecordingArrivesInBatchesAndABadRowNamesItsLine(Pipeline pipeline, @TempDir Path folder)
      throws Exception {
    Path file = Files.writeString(folder.resolve("n.csv"), "n\n1\n2\n3\n");
    Recording<Long> numbers = Recording.csv(file).map(it -> it.get("n", long.class));
    Input<Long> input = pipeline.input(Encoders.LONG());
    Output<Row> totals = pipeline.output(input.stream().groupBy().sum(), OutputMode.Update());

    input.replay(numbers, 2);
    assertThat(totals.take()).containsExactly(row(3L), row(6L));

    Files.writeString(file, "n\n1\nmany\n");
    assertThatThrownBy(() -> input.replay(numbers))
        .isInstanceOf(RecordingException.class)
        .hasMessageContaining("line 3");
  }

  @PipelineTest
  void aMistakeFailsOnItsOwnLine(Pipeline pipeline) {
    Input<Row> orders = pipeline.input(COLUMNS);
    assertThatThrownBy(
            () -> pipeline.start(orders.stream().writeStream().format("memory").queryName("m")))
        .hasMessageContaining("memory sink");
    pipeline.output(orders.stream().dropDuplicates("region"));
    orders.send(List.of(order("US", 1, "10:00")));

    assertThatThrownBy(() -> orders.watermark(at("10:00")))
        .hasMessageContaining("No running query calls withWatermark()");
    assertThatThrownBy(() -> pipeline.state("join"))
        .hasMessageContaining("state(\"dropDuplicates(region)\", \"seen\")");
    assertThatThrownBy(() -> pipeline.output(orders.stream()))
        .hasMessageContaining("before the first step");
    assertThatThrownBy(() -> orders.send((Row) null)).hasMessageContaining("cannot be null");
    assertThatThrownBy(() -> pipeline.input(Object.class)).hasMessageContaining("no columns");
  }
}
