package io.github.flinkverify.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.window;

import java.sql.Timestamp;
import java.time.Instant;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The rows and queries that these tests share. */
final class Orders {

  static final String COLUMNS = "region STRING, amount LONG, time TIMESTAMP";

  private Orders() {}

  static Instant at(String time) {
    return Instant.parse("2025-03-01T" + time + (time.length() == 5 ? ":00Z" : "Z"));
  }

  static Row order(String region, long amount, String time) {
    return row(region, amount, Timestamp.from(at(time)));
  }

  static Row row(Object... values) {
    return RowFactory.create(values);
  }

  static Dataset<Row> watermarked(Input<Row> orders) {
    return orders.stream().withWatermark("time", "1 minute");
  }

  static Dataset<Row> perWindow(Input<Row> orders) {
    return watermarked(orders)
        .groupBy(window(col("time"), "5 minutes"), col("region"))
        .agg(sum("amount"))
        .drop("window");
  }

  static Dataset<Row> perRegion(Input<Row> orders) {
    return orders.stream().groupBy("region").agg(sum("amount"));
  }
}
