package workload;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.window;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Correct queries over lines of text, and the input that both sides give them. */
final class Queries {

  private Queries() {}

  /** Two batches of rides. The second ends with a free one, a day on, that closes every window. */
  static List<List<String>> batches() {
    int events = Sizes.of("events");
    List<String> lines = new ArrayList<>(Ride.first(events).stream().map(Ride::line).toList());
    lines.add(new Ride(events, "station-0", 0, 86_400_000).line());
    return List.of(lines.subList(0, events / 2), lines.subList(events / 2, lines.size()));
  }

  static Dataset<Row> perMinute(Dataset<String> lines) {
    return rides(lines)
        .groupBy(window(col("time"), "1 minute"), col("station"))
        .agg(sum("cents").as("cents"));
  }

  static Dataset<Row> distinct(Dataset<String> lines) {
    return rides(lines).dropDuplicates("id", "time");
  }

  static List<Row> perMinuteAsABatch(SparkSession spark) {
    List<String> lines = batches().stream().flatMap(List::stream).toList();
    return perMinute(spark.createDataset(lines, Encoders.STRING())).collectAsList();
  }

  static void assertKeepsEveryCent(List<Row> output) {
    assertEquals(
        Ride.takings(Sizes.of("events")),
        output.stream().mapToLong(row -> row.<Long>getAs("cents")).sum());
  }

  private static Dataset<Row> rides(Dataset<String> lines) {
    return lines
        .selectExpr("from_csv(value, 'id LONG, station STRING, cents LONG, time LONG') AS ride")
        .selectExpr("ride.id", "ride.station", "ride.cents", "timestamp_millis(ride.time) AS time")
        .withWatermark("time", Ride.DISORDER_MILLIS + " milliseconds");
  }
}
