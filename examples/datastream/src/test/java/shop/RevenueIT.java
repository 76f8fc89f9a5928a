package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static shop.Orders.order;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Ordinary Flink tests. Only the annotation is new. */
class RevenueIT {

  @PipelineTest
  void sumsPerRegion() throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<Order> orders =
        env.fromData(
            order("US", 100, "10:01"), order("EU", 70, "10:04"), order("US", 200, "10:03"));

    assertThat(RevenueJob.perRegion(orders).executeAndCollect(10))
        .containsExactlyInAnyOrder(new Revenue("US", 300), new Revenue("EU", 70));
  }

  // The report shows this finding as allowed. Without @Allow it fails the build.
  @PipelineTest
  @Allow(
      check = Check.LATE_EVENTS,
      operator = "revenue",
      upTo = 1,
      reason = "a till that was offline is settled by hand")
  void losesAnOrderFromATillThatWasOffline() throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<Order> orders =
        env.fromData(order("US", 100, "10:01"), order("US", 40, "10:09"), order("US", 25, "10:02"));

    assertThat(RevenueJob.perRegion(orders).executeAndCollect(10))
        .containsExactly(new Revenue("US", 100), new Revenue("US", 40));
  }
}
