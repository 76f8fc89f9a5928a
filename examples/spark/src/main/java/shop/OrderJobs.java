package shop;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.window;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The shop's transformations. They know nothing of how they are tested. */
public final class OrderJobs {

  private OrderJobs() {}

  /** Each region and its revenue. */
  public static Dataset<Row> revenuePerRegion(Dataset<Order> orders) {
    return orders.groupBy("region").agg(sum("amount").as("revenue"));
  }

  /** Each region and its revenue in five minutes, for orders that come up to a minute late. */
  public static Dataset<Row> revenuePerWindow(Dataset<Order> orders) {
    return orders
        .withWatermark("time", "1 minute")
        .groupBy(window(col("time"), "5 minutes"), col("region"))
        .agg(sum("amount").as("revenue"))
        .select("region", "revenue");
  }

  /** Each order once, although the checkout may send it again within ten minutes. */
  public static Dataset<Order> distinct(Dataset<Order> orders) {
    return orders.withWatermark("time", "10 minutes").dropDuplicatesWithinWatermark("id");
  }
}
