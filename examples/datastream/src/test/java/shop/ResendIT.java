package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static shop.Orders.at;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Five events are enough to find a leak. */
class ResendIT {
  // The report shows this finding as allowed. Without @Allow it fails the build.
  @PipelineTest
  @Allow(check = Check.STATE_GROWTH, reason = "the example shows this leak")
  void dropsAnOrderThatIsSentTwice() throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<Order> orders =
        env.fromData(
            new Order("o-101", "US", 100, at("10:01")),
            new Order("o-102", "EU", 70, at("10:02")),
            new Order("o-101", "US", 100, at("10:01")),
            new Order("o-103", "US", 200, at("10:03")),
            new Order("o-104", "EU", 25, at("10:04")));

    assertThat(ResendJob.firstOfEach(orders).executeAndCollect(10))
        .extracting(Order::id)
        .containsExactlyInAnyOrder("o-101", "o-102", "o-103", "o-104");
  }
}
