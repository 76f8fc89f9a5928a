package twins;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.window;
import static org.assertj.core.api.Assertions.assertThat;
import static twins.Events.event;
import static twins.Events.events;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spark.Input;
import io.github.flinkverify.spark.Output;
import io.github.flinkverify.spark.Pipeline;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.io.TempDir;

/** Six rows of the first minute come after one of the third. */
class TightWatermarkIT {

  private static final List<List<Row>> BATCHES = List.of(List.of(event(99, 150)), events(0, 6));

  @PipelineTest
  void faulty(Pipeline pipeline) {
    assertThat(scripted(pipeline, "10 seconds")).containsExactly(1L);
  }

  @PipelineTest
  void sound(Pipeline pipeline) {
    assertThat(scripted(pipeline, "3 minutes")).containsExactlyInAnyOrder(1L, 6L);
  }

  @PipelineTest
  void faultyFromFiles(SparkSession spark, @TempDir Path folder) throws Exception {
    assertThat(spark.conf().get("spark.sql.session.timeZone")).isEqualTo("Asia/Tokyo");
    StructType schema = StructType.fromDDL(Events.COLUMNS);
    StreamingQuery query =
        perMinute(spark.readStream().schema(schema).json(folder.toString()), "10 seconds")
            .writeStream()
            .outputMode("update")
            .format("memory")
            .queryName("counts")
            .start();
    for (List<Row> batch : BATCHES) {
      spark
          .createDataFrame(batch, schema)
          .coalesce(1)
          .write()
          .mode("append")
          .json(folder.toString());
      query.processAllAvailable();
    }
    query.stop();
    assertThat(spark.table("counts").count()).isOne();
  }

  private static List<Long> scripted(Pipeline pipeline, String delay) {
    Input<Row> input = pipeline.input(Events.COLUMNS);
    Output<Row> counts = pipeline.output(perMinute(input.stream(), delay));
    BATCHES.forEach(input::send);
    input.end();
    return counts.take().stream().map(row -> row.<Long>getAs("count")).toList();
  }

  private static Dataset<Row> perMinute(Dataset<Row> events, String delay) {
    return events.withWatermark("time", delay).groupBy(window(col("time"), "1 minute")).count();
  }
}
