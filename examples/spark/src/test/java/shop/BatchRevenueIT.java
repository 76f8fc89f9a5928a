package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static shop.Samples.order;
import static shop.Samples.revenue;

import io.github.flinkverify.PipelineTest;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

class BatchRevenueIT {

  @PipelineTest
  void sumsEachRegion(SparkSession spark) {
    Dataset<Order> orders =
        spark.createDataset(
            List.of(
                order("a", "US", 100, "10:01"),
                order("b", "EU", 50, "10:02"),
                order("c", "US", 200, "10:03")),
            Encoders.bean(Order.class));

    assertThat(OrderJobs.revenuePerRegion(orders).collectAsList())
        .containsExactlyInAnyOrder(revenue("US", 300), revenue("EU", 50));
  }
}
