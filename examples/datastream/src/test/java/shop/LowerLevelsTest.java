package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static shop.Orders.order;

import java.time.Duration;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.ProcessFunctionTestHarnesses;
import org.junit.jupiter.api.Test;

/** The two levels below a pipeline test. They need no cluster, and Surefire runs them. */
class LowerLevelsTest {

  @Test
  void plainFunctionAddsAnOrder() {
    Revenue sum = new RevenueJob.Sum().add(order("US", 25, "10:04"), new Revenue("US", 300));

    assertThat(sum).isEqualTo(new Revenue("US", 325));
  }

  @Test
  void operatorInAHarnessFiresItsTimer() throws Exception {
    try (KeyedOneInputStreamOperatorTestHarness<String, Order, String> harness =
        ProcessFunctionTestHarnesses.forKeyedProcessFunction(
            new QuietRegion(), Order::region, Types.STRING)) {
      harness.processElement(order("US", 10, "10:00"), 0);
      harness.setProcessingTime(Duration.ofMinutes(15).toMillis());

      assertThat(harness.extractOutputValues()).containsExactly("US");
    }
  }
}
