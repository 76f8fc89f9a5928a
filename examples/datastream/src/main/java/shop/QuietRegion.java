package shop;

import java.time.Duration;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Names a region when a quarter of an hour of processing time has passed since its last order. */
public final class QuietRegion extends KeyedProcessFunction<String, Order, String> {

  private static final Duration PATIENCE = Duration.ofMinutes(15);

  private transient ValueState<Long> deadline;

  @Override
  public void open(OpenContext context) {
    deadline = getRuntimeContext().getState(new ValueStateDescriptor<>("deadline", Types.LONG));
  }

  @Override
  public void processElement(Order order, Context context, Collector<String> out) throws Exception {
    if (order.amount() < 0) {
      throw new IllegalArgumentException("Order " + order.id() + " has a negative amount.");
    }
    TimerService timers = context.timerService();
    if (deadline.value() != null) {
      timers.deleteProcessingTimeTimer(deadline.value());
    }
    deadline.update(timers.currentProcessingTime() + PATIENCE.toMillis());
    timers.registerProcessingTimeTimer(deadline.value());
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<String> out) {
    deadline.clear();
    out.collect(context.getCurrentKey());
  }
}
