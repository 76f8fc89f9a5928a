package shop;

import java.time.Instant;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Short ways to write the tests' values. */
final class Samples {

  private Samples() {}

  static Instant at(String time) {
    return Instant.parse("2025-03-01T" + time + ":00Z");
  }

  static Order order(String id, String region, long amount, String time) {
    return new Order(id, region, amount, at(time));
  }

  static Row revenue(String region, long amount) {
    return RowFactory.create(region, amount);
  }
}
