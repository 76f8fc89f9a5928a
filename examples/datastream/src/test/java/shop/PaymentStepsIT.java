package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static shop.Orders.at;
import static shop.Orders.order;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.datastream.StateView;
import java.time.Duration;
import shop.PaymentJob.Payment;

/** Joins, timers and state, step by step. */
class PaymentStepsIT {

  @PipelineTest
  void onlyAPaymentWithinHalfAnHourJoinsItsOrder(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Input<Payment> payments = pipeline.input(Payment.class);
    Output<String> paid = pipeline.output(PaymentJob.paid(orders.stream(), payments.stream()));

    orders.send(new Order("a", "US", 10, at("10:00")), new Order("b", "EU", 20, at("10:00")));
    payments.send(new Payment("a", at("10:30")), new Payment("b", at("10:31")));
    assertThat(paid.take()).containsExactly("a");
  }

  @PipelineTest
  void regionIsNamedAQuarterOfAnHourAfterItsLastOrder(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<String> quiet = pipeline.output(PaymentJob.quietRegions(orders.stream()));

    orders.send(order("US", 10, "10:00"), order("EU", 10, "10:00"));
    pipeline.advanceClock(Duration.ofMinutes(14));
    orders.send(order("EU", 10, "10:14"));
    assertThat(quiet.take()).isEmpty();
    pipeline.advanceClock(Duration.ofMinutes(1));
    assertThat(quiet.take()).containsExactly("US");
  }

  @PipelineTest
  void timerClearsTheRegionsState(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    pipeline.output(PaymentJob.quietRegions(orders.stream()));
    StateView deadlines = pipeline.state("quiet", "deadline");

    orders.send(order("US", 10, "10:00"));
    assertThat(deadlines.value("US", Long.class))
        .contains(pipeline.now().plus(Duration.ofMinutes(15)).toEpochMilli());
    assertThat(pipeline.timers("quiet")).isEqualTo(1);
    pipeline.advanceClock(Duration.ofMinutes(15));
    assertThat(deadlines.entries()).isZero();
    assertThat(pipeline.timers("quiet")).isZero();
  }

  @PipelineTest
  void repeatedOrderPassesAgainOnceItsStateHasExpired(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    Output<Order> first = pipeline.output(PaymentJob.withoutRepeats(orders.stream()));
    Order order = order("US", 10, "10:00");

    orders.send(order);
    pipeline.advanceClock(Duration.ofMinutes(59));
    orders.send(order);
    assertThat(first.take()).containsExactly(order);
    pipeline.advanceClock(Duration.ofMinutes(1));
    orders.send(order);
    assertThat(first.take()).containsExactly(order);
  }

  @PipelineTest
  void negativeAmountFailsTheStepThatSendsIt(Pipeline pipeline) {
    Input<Order> orders = pipeline.input(Order.class);
    pipeline.output(PaymentJob.quietRegions(orders.stream()));

    orders.send(order("US", 10, "10:00"));
    assertThatThrownBy(() -> orders.send(order("US", -1, "10:01")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("negative amount");
  }
}
