package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static shop.Samples.at;
import static shop.Samples.order;
import static shop.Samples.revenue;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.recording.Recording;
import io.github.flinkverify.spark.Input;
import io.github.flinkverify.spark.Output;
import io.github.flinkverify.spark.Pipeline;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.OutputMode;

class WindowedRevenueIT {

  @PipelineTest
  void writesAWindowWhenTheWatermarkReachesItsEnd(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Row> output = pipeline.output(OrderJobs.revenuePerWindow(orders.stream()));

    orders.send(order("a", "US", 100, "10:01"), order("b", "US", 200, "10:03"));
    assertThat(output.take()).isEmpty();
    orders.watermark(at("10:05"));
    assertThat(output.take()).containsExactly(revenue("US", 300));
  }

  @PipelineTest
  @Allow(check = Check.LATE_EVENTS, upTo = 1, reason = "order d comes too late on purpose")
  void updatesAWindowUntilItHasClosed(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Row> output =
        pipeline.output(OrderJobs.revenuePerWindow(orders.stream()), OutputMode.Update());

    orders.send(order("a", "US", 100, "10:03"));
    orders.send(order("b", "US", 25, "10:01"), order("c", "EU", 50, "10:06"));
    assertThat(output.take())
        .containsExactlyInAnyOrder(revenue("US", 100), revenue("US", 125), revenue("EU", 50));
    orders.send(order("d", "US", 5, "10:04"));
    assertThat(output.take()).isEmpty();
  }

  @PipelineTest
  void losesNothingOfARecording(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Row> output = pipeline.output(OrderJobs.revenuePerWindow(orders.stream()));

    orders.replay(Recording.csvResource("orders.csv", Order.class), 3);
    orders.end();

    assertThat(output.take())
        .containsExactlyInAnyOrder(
            revenue("US", 170), revenue("EU", 80), revenue("US", 15), revenue("EU", 60));
  }
}
