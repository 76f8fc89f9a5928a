package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static shop.Samples.at;
import static shop.Samples.order;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spark.Input;
import io.github.flinkverify.spark.Output;
import io.github.flinkverify.spark.Pipeline;

class DeduplicationIT {

  @PipelineTest
  void remembersAnOrderThroughARestartAndThenForgetsIt(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Order> distinct = pipeline.output(OrderJobs.distinct(orders.stream()));

    orders.send(order("a", "US", 100, "10:01"));
    pipeline.crashAndRestore();
    orders.send(order("a", "US", 100, "10:02"), order("b", "EU", 50, "10:02"));
    assertThat(distinct.take()).extracting(Order::getId).containsExactly("a", "b");
    assertThat(pipeline.state("dropDuplicatesWithinWatermark").entries()).isEqualTo(2);

    orders.watermark(at("10:15"));
    assertThat(pipeline.state("dropDuplicatesWithinWatermark").entries()).isZero();
  }
}
