package twins;

import static org.assertj.core.api.Assertions.assertThat;
import static twins.Events.events;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spark.Input;
import io.github.flinkverify.spark.Pipeline;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** After a crash, Spark hands the sink its last batch again, under the same id. */
class ForeachBatchIT {

  @PipelineTest(exactlyOnce = true)
  void faulty(Pipeline pipeline) {
    appendsEachBatch(pipeline);
  }

  @PipelineTest
  void soundAtLeastOnce(Pipeline pipeline) {
    appendsEachBatch(pipeline);
  }

  @PipelineTest(exactlyOnce = true)
  void sound(Pipeline pipeline) {
    Map<Long, List<Row>> table = new ConcurrentHashMap<>();
    write(pipeline, (batch, id) -> table.put(id, batch.collectAsList()));
    assertThat(table.values().stream().flatMap(List::stream)).hasSize(4);
  }

  private static void appendsEachBatch(Pipeline pipeline) {
    List<Row> table = new CopyOnWriteArrayList<>();
    write(pipeline, (batch, id) -> table.addAll(batch.collectAsList()));
    assertThat(table).hasSize(4);
  }

  private static void write(Pipeline pipeline, VoidFunction2<Dataset<Row>, Long> sink) {
    Input<Row> input = pipeline.input(Events.COLUMNS);
    pipeline.start(input.stream().writeStream().foreachBatch(sink));
    input.send(events(0, 2));
    input.send(events(2, 4));
  }
}
