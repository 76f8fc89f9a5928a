package shop;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Adds up each region's orders by the minute. */
public final class RevenueJob {

  private RevenueJob() {}

  /** Waits a second for stragglers, which is too short for the orders in the test. */
  public static DataStream<Long> revenue(DataStream<Order> orders) {
    return orders
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Order>forBoundedOutOfOrderness(Duration.ofSeconds(1))
                .withTimestampAssigner((order, previous) -> order.time()))
        .keyBy(Order::region)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .reduce((sum, next) -> new Order(sum.region(), sum.amount() + next.amount(), sum.time()))
        .uid("revenue")
        .map(Order::amount);
  }
}
