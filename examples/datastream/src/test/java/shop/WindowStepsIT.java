package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static shop.Orders.at;
import static shop.Orders.order;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.datastream.Timestamped;
import io.github.flinkverify.recording.Recording;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** Event time, step by step. */
class WindowStepsIT {

  @PipelineTest
  void lateOrderUpdatesItsWindow(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Revenue> revenue = pipeline.output(RevenueJob.perRegion(orders.stream()));

    orders.send(order("US", 100, "10:01"), order("US", 200, "10:03"));
    assertThat(revenue.take()).isEmpty();
    orders.watermark(at("10:05"));
    assertThat(revenue.take()).containsExactly(new Revenue("US", 300));
    orders.send(order("US", 25, "10:04"));
    assertThat(revenue.take()).containsExactly(new Revenue("US", 325));
  }

  @PipelineTest
  void orderOnTheBoundaryOpensTheNextWindow(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Revenue> revenue = pipeline.output(RevenueJob.perRegion(orders.stream()));

    orders.send(order("US", 1, "10:04:59.999"), order("US", 20, "10:05"), order("EU", 7, "10:00"));
    orders.watermark(at("10:04:59.998"));
    assertThat(revenue.take()).isEmpty();
    orders.watermark(at("10:04:59.999"));
    assertThat(revenue.take()).containsExactly(new Revenue("EU", 7), new Revenue("US", 1));
    orders.end();
    assertThat(revenue.takeTimestamped())
        .containsExactly(new Timestamped<>(new Revenue("US", 20), at("10:09:59.999")));
  }

  @PipelineTest
  void orderPastTheAllowedLatenessGoesToTheSideOutput(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    SingleOutputStreamOperator<Revenue> sums = RevenueJob.perRegion(orders.stream());
    Output<Revenue> revenue = pipeline.output(sums);
    Output<Order> tooLate = pipeline.output(sums.getSideOutput(RevenueJob.TOO_LATE));

    orders.watermark(at("10:06:59"));
    orders.send(order("US", 100, "10:01"));
    assertThat(revenue.take()).containsExactly(new Revenue("US", 100));
    orders.watermark(at("10:07"));
    orders.send(order("US", 25, "10:02"));
    assertThat(revenue.take()).isEmpty();
    assertThat(tooLate.take()).containsExactly(order("US", 25, "10:02"));
  }

  @PipelineTest
  void orderBetweenTwoBurstsMergesThem(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Revenue> bursts = pipeline.output(RevenueJob.perBurst(orders.stream()));

    orders.send(order("US", 1, "10:00"), order("US", 20, "10:15"));
    assertThat(pipeline.state("bursts", "window-contents").entries()).isEqualTo(2);
    orders.send(order("US", 300, "10:08"));
    assertThat(pipeline.state("bursts", "window-contents").entries()).isEqualTo(1);
    orders.watermark(at("10:25"));
    assertThat(bursts.take()).containsExactly(new Revenue("US", 321));
  }

  @PipelineTest
  void windowWaitsForEveryPartitionThatIsNotIdle(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class).partitions(2);
    Output<Revenue> revenue = pipeline.output(RevenueJob.perRegion(orders.stream()));

    orders.partition(0).send(order("US", 100, "10:01"));
    orders.partition(0).watermark(at("10:05"));
    assertThat(revenue.take()).isEmpty();
    orders.partition(1).idle();
    assertThat(revenue.take()).containsExactly(new Revenue("US", 100));
  }

  @PipelineTest
  void openWindowSurvivesACrash(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Revenue> revenue = pipeline.output(RevenueJob.perRegion(orders.stream()));

    orders.send(order("US", 100, "10:01"));
    pipeline.crashAndRestore(3);
    orders.send(order("US", 200, "10:03"));
    orders.watermark(at("10:05"));
    assertThat(revenue.take()).containsExactly(new Revenue("US", 300));
  }

  @PipelineTest
  void recordingIsSummedUnderTheJobsOwnWatermarks(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class).jobWatermarks();
    Output<Revenue> revenue = pipeline.output(RevenueJob.perRegion(orders.stream()));

    orders.replay(Recording.csvResource("orders.csv", Order.class));
    assertThat(revenue.take()).containsExactly(new Revenue("EU", 70), new Revenue("US", 300));
  }

  @PipelineTest
  void deployedMainSumsWhatItsSourceReads(Pipeline pipeline) throws Exception {
    pipeline.load(() -> RevenueJob.main(new String[0]));
    Input<Order> orders = pipeline.replaceSource("orders", Order.class).jobWatermarks();
    Output<Revenue> dashboard = pipeline.replaceSink("dashboard", Revenue.class);

    orders.send(order("US", 100, "10:01"), order("US", 5, "10:05:29"));
    assertThat(dashboard.take()).isEmpty();
    orders.send(order("EU", 7, "10:05:30"));
    assertThat(dashboard.take()).containsExactly(new Revenue("US", 100));
  }
}
