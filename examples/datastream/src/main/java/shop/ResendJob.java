package shop;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Drops an order that a till sends twice. It has a leak: no id ever leaves its state. */
public final class ResendJob {
  private ResendJob() {}

  public static DataStream<Order> firstOfEach(DataStream<Order> orders) {
    return orders.keyBy(Order::region).filter(new FirstOfEach()).uid("resends");
  }

  private static final class FirstOfEach extends RichFilterFunction<Order> {
    private transient MapState<String, Boolean> seen;

    @Override
    public void open(OpenContext context) {
      seen =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("seen", Types.STRING, Types.BOOLEAN));
    }

    @Override
    public boolean filter(Order order) throws Exception {
      boolean first = !seen.contains(order.id());
      seen.put(order.id(), true);
      return first;
    }
  }
}
