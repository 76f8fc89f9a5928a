package twins;

import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The rows that the twins share. */
final class Events {

  static final String COLUMNS = "id INT, region STRING, shop STRING, time TIMESTAMP";
  private static final Instant START = Instant.parse("2025-03-01T10:00:00Z");

  private Events() {}

  static Row event(int id, int second) {
    Timestamp time = Timestamp.from(START.plusSeconds(second));
    return RowFactory.create(id, id % 2 == 0 ? "EU" : "US", "shop-" + id % 2, time);
  }

  /** Events a second apart, each with its second as its id. */
  static List<Row> events(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> event(i, i)).toList();
  }
}
