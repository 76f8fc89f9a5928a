package shop;

import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.OutputTag;

/** Sums the orders of each region in five-minute windows. */
public final class RevenueJob {

  /** Orders that came too late even for an update of their window. */
  public static final OutputTag<Order> TOO_LATE =
      new OutputTag<>("too-late", Types.POJO(Order.class));

  /** Orders reach the job up to thirty seconds out of order. */
  public static final WatermarkStrategy<Order> WATERMARKS =
      WatermarkStrategy.<Order>forBoundedOutOfOrderness(Duration.ofSeconds(30))
          .withTimestampAssigner((order, previous) -> order.placed().toEpochMilli());

  private RevenueJob() {}

  /** The job as it is deployed. Its source and sink stand in for a broker's. */
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(60_000);
    DataGeneratorSource<Order> broker =
        new DataGeneratorSource<>(
            i -> new Order("order-" + i, "US", 10, Instant.now()),
            Long.MAX_VALUE,
            Types.POJO(Order.class));
    DataStream<Order> orders =
        env.fromSource(broker, WatermarkStrategy.noWatermarks(), "Orders").uid("orders");
    perRegion(orders).sinkTo(new DiscardingSink<>()).uid("dashboard");
    env.execute("revenue");
  }

  /** Emits a window's sum when it closes, and again for each order in the two minutes after. */
  public static SingleOutputStreamOperator<Revenue> perRegion(DataStream<Order> orders) {
    return orders
        .assignTimestampsAndWatermarks(WATERMARKS)
        .keyBy(Order::region)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(5)))
        .allowedLateness(Duration.ofMinutes(2))
        .sideOutputLateData(TOO_LATE)
        .aggregate(new Sum())
        .uid("revenue");
  }

  /** Counts each region's bursts of orders. Ten minutes without one end a burst. */
  public static DataStream<Revenue> perBurst(DataStream<Order> orders) {
    return orders
        .assignTimestampsAndWatermarks(WATERMARKS)
        .keyBy(Order::region)
        .window(EventTimeSessionWindows.withGap(Duration.ofMinutes(10)))
        .aggregate(new Sum())
        .uid("bursts");
  }

  /** Adds up orders. */
  public static final class Sum implements AggregateFunction<Order, Revenue, Revenue> {

    @Override
    public Revenue createAccumulator() {
      return new Revenue("", 0);
    }

    @Override
    public Revenue add(Order order, Revenue sum) {
      return new Revenue(order.region(), sum.amount() + order.amount());
    }

    @Override
    public Revenue merge(Revenue first, Revenue second) {
      return new Revenue(first.region(), first.amount() + second.amount());
    }

    @Override
    public Revenue getResult(Revenue sum) {
      return sum;
    }
  }
}
