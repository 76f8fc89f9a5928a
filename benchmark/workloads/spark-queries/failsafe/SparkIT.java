package workload;

import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.runtime.MemoryStream;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

class SparkIT {

  // Every class gets the session that the first one made.
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.ui.enabled", false)
          .config("spark.log.level", "WARN")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .getOrCreate();

  @Test
  void windowsKeepEveryCent() throws Exception {
    Queries.assertKeepsEveryCent(stream(Queries::perMinute));
  }

  @Test
  void deduplicationKeepsEveryCent() throws Exception {
    Queries.assertKeepsEveryCent(stream(Queries::distinct));
  }

  @Test
  void aBatchKeepsEveryCent() {
    Queries.assertKeepsEveryCent(Queries.perMinuteAsABatch(SPARK));
  }

  private static List<Row> stream(Function<Dataset<String>, Dataset<Row>> query) throws Exception {
    MemoryStream<String> lines = new MemoryStream<>(1, SPARK, Option.apply(2), Encoders.STRING());
    StreamingQuery running =
        query.apply(lines.toDS()).writeStream().format("memory").queryName("output").start();
    for (List<String> batch : Queries.batches()) {
      lines.addData(CollectionConverters.asScala(batch).toList());
      running.processAllAvailable();
    }
    running.stop();
    return SPARK.table("output").collectAsList();
  }
}
