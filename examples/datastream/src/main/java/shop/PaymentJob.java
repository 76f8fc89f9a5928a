package shop;

import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.util.Collector;

/** Follows orders to their payment. */
public final class PaymentJob {

  /** Money received for an order. */
  public record Payment(String order, Instant received) {}

  private PaymentJob() {}

  /** The ids of the orders that were paid within half an hour. */
  public static DataStream<String> paid(DataStream<Order> orders, DataStream<Payment> payments) {
    WatermarkStrategy<Payment> inOrder =
        WatermarkStrategy.<Payment>forMonotonousTimestamps()
            .withTimestampAssigner((payment, previous) -> payment.received().toEpochMilli());
    return orders
        .assignTimestampsAndWatermarks(RevenueJob.WATERMARKS)
        .keyBy(Order::id)
        .intervalJoin(payments.assignTimestampsAndWatermarks(inOrder).keyBy(Payment::order))
        .between(Duration.ZERO, Duration.ofMinutes(30))
        .process(new OrderId())
        .uid("paid");
  }

  /** Each order once, although the front end may repeat it for up to an hour. */
  public static DataStream<Order> withoutRepeats(DataStream<Order> orders) {
    return orders.keyBy(Order::id).filter(new FirstInAnHour()).uid("first");
  }

  /** The regions that have had no order for a quarter of an hour. */
  public static DataStream<String> quietRegions(DataStream<Order> orders) {
    return orders.keyBy(Order::region).process(new QuietRegion()).uid("quiet");
  }

  private static final class OrderId extends ProcessJoinFunction<Order, Payment, String> {
    @Override
    public void processElement(
        Order order, Payment payment, Context context, Collector<String> out) {
      out.collect(order.id());
    }
  }

  private static final class FirstInAnHour extends RichFilterFunction<Order> {
    private transient ValueState<Boolean> seen;

    @Override
    public void open(OpenContext context) {
      ValueStateDescriptor<Boolean> descriptor = new ValueStateDescriptor<>("seen", Types.BOOLEAN);
      descriptor.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofHours(1)).build());
      seen = getRuntimeContext().getState(descriptor);
    }

    @Override
    public boolean filter(Order order) throws Exception {
      boolean first = seen.value() == null;
      if (first) {
        seen.update(true);
      }
      return first;
    }
  }
}
