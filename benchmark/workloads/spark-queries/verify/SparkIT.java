package workload;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spark.Input;
import io.github.flinkverify.spark.Output;
import io.github.flinkverify.spark.Pipeline;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

class SparkIT {

  @PipelineTest
  void windowsKeepEveryCent(Pipeline pipeline) {
    Queries.assertKeepsEveryCent(stream(pipeline, Queries::perMinute));
  }

  @PipelineTest
  void deduplicationKeepsEveryCent(Pipeline pipeline) {
    Queries.assertKeepsEveryCent(stream(pipeline, Queries::distinct));
  }

  @PipelineTest
  void aBatchKeepsEveryCent(SparkSession spark) {
    Queries.assertKeepsEveryCent(Queries.perMinuteAsABatch(spark));
  }

  private static List<Row> stream(
      Pipeline pipeline, Function<Dataset<String>, Dataset<Row>> query) {
    Input<String> lines = pipeline.input(Encoders.STRING());
    Output<Row> output = pipeline.output(query.apply(lines.stream()));
    Queries.batches().forEach(lines::send);
    return output.take();
  }
}
