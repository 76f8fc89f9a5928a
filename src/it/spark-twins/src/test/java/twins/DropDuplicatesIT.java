package twins;

import static org.assertj.core.api.Assertions.assertThat;
import static twins.Events.events;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spark.Input;
import io.github.flinkverify.spark.Output;
import io.github.flinkverify.spark.Pipeline;
import org.apache.spark.sql.Row;

/** The watermark releases a key only if the event time is a part of it. */
class DropDuplicatesIT {

  @PipelineTest
  void faulty(Pipeline pipeline) {
    keepsEachOnce(pipeline, "id");
  }

  @PipelineTest
  void sound(Pipeline pipeline) {
    keepsEachOnce(pipeline, "id", "time");
  }

  private static void keepsEachOnce(Pipeline pipeline, String... keys) {
    Input<Row> input = pipeline.input(Events.COLUMNS);
    Output<Row> distinct =
        pipeline.output(input.stream().withWatermark("time", "30 seconds").dropDuplicates(keys));
    input.send(events(0, 150));
    input.send(events(140, 300));
    assertThat(distinct.take()).hasSize(300);
  }
}
