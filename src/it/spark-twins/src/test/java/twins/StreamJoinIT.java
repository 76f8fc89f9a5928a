package twins;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static twins.Events.events;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spark.Input;
import io.github.flinkverify.spark.Output;
import io.github.flinkverify.spark.Pipeline;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Watermarks alone do not let a join forget a row: its condition must bound the time. */
class StreamJoinIT {

  @PipelineTest
  void faulty(Pipeline pipeline) {
    matchesEachOnce(pipeline, "o.id = p.id");
  }

  @PipelineTest
  void sound(Pipeline pipeline) {
    matchesEachOnce(
        pipeline, "o.id = p.id AND p.time BETWEEN o.time AND o.time + INTERVAL 1 MINUTE");
  }

  private static void matchesEachOnce(Pipeline pipeline, String condition) {
    Input<Row> orders = pipeline.input(Events.COLUMNS);
    Input<Row> payments = pipeline.input(Events.COLUMNS);
    Output<Row> paid =
        pipeline.output(
            timed(orders).as("o").join(timed(payments).as("p"), expr(condition)).select("o.id"));
    orders.send(events(0, 250));
    payments.send(events(0, 250));
    assertThat(paid.take()).hasSize(250);
  }

  private static Dataset<Row> timed(Input<Row> input) {
    return input.stream().withWatermark("time", "30 seconds");
  }
}
