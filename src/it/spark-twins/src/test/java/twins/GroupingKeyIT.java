package twins;

import static org.assertj.core.api.Assertions.assertThat;
import static twins.Events.events;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spark.Input;
import io.github.flinkverify.spark.Output;
import io.github.flinkverify.spark.Pipeline;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.OutputMode;

/**
 * Each job has two releases. The baselines are stored from the first, and checked on the second.
 */
class GroupingKeyIT {

  private static final boolean FIRST_RELEASE = Boolean.getBoolean("first.release");

  // Spark refuses this checkpoint.
  @PipelineTest
  void faultyWithAnAddedKey(Pipeline pipeline) {
    countsTwoGroups(pipeline, FIRST_RELEASE ? List.of("region") : List.of("region", "shop"));
  }

  // Spark accepts this one, since both keys are strings, and mixes regions with shops.
  @PipelineTest
  void faultyWithAnotherKey(Pipeline pipeline) {
    countsTwoGroups(pipeline, List.of(FIRST_RELEASE ? "region" : "shop"));
  }

  @PipelineTest
  void soundWithARenamedKey(Pipeline pipeline) {
    countsTwoGroups(pipeline, List.of(FIRST_RELEASE ? "region" : "region AS market"));
  }

  private static void countsTwoGroups(Pipeline pipeline, List<String> keys) {
    Input<Row> input = pipeline.input(Events.COLUMNS);
    Dataset<Row> groups =
        input.stream().groupBy(keys.stream().map(functions::expr).toArray(Column[]::new)).count();
    Output<Row> counts = pipeline.output(groups.select("count"), OutputMode.Complete());
    input.send(events(0, 10));
    input.send(events(10, 20));
    assertThat(counts.take()).extracting(row -> row.getLong(0)).containsExactly(10L, 10L);
  }
}
