package workload;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;

/** Correct jobs of the common kinds. Each emits rides whose cents a test can add up. */
final class Jobs {

  static final Duration MINUTE = Duration.ofMinutes(1);

  private Jobs() {}

  static WatermarkStrategy<Ride> watermarks() {
    return WatermarkStrategy.<Ride>forBoundedOutOfOrderness(Duration.ofMillis(Ride.DISORDER_MILLIS))
        .withTimestampAssigner((ride, previous) -> ride.time());
  }

  static DataStream<Ride> tumbling(DataStream<Ride> rides, Duration size) {
    return rides
        .keyBy(Ride::station)
        .window(TumblingEventTimeWindows.of(size))
        .reduce(Ride::plus)
        .uid("takings");
  }

  static DataStream<Ride> perMinute(DataStream<Ride> rides) {
    return tumbling(rides, MINUTE);
  }

  /** Counts each ride twice. */
  static DataStream<Ride> sliding(DataStream<Ride> rides) {
    return rides
        .keyBy(Ride::station)
        .window(SlidingEventTimeWindows.of(MINUTE, MINUTE.dividedBy(2)))
        .reduce(Ride::plus)
        .uid("trend");
  }

  static DataStream<Ride> sessions(DataStream<Ride> rides) {
    return rides
        .keyBy(Ride::station)
        .window(EventTimeSessionWindows.withGap(Duration.ofSeconds(8)))
        .reduce(Ride::plus)
        .uid("busy-spells");
  }

  static DataStream<Ride> distinct(DataStream<Ride> rides) {
    return rides.keyBy(Ride::id).process(new FirstOnly()).uid("distinct");
  }

  private static final class FirstOnly extends KeyedProcessFunction<Long, Ride, Ride> {

    private transient ValueState<Boolean> seen;

    @Override
    public void open(OpenContext context) {
      seen = getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Boolean.class));
    }

    @Override
    public void processElement(Ride ride, Context context, Collector<Ride> out) throws Exception {
      if (seen.value() == null) {
        seen.update(true);
        context.timerService().registerEventTimeTimer(ride.time() + MINUTE.toMillis());
        out.collect(ride);
      }
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Ride> out) {
      seen.clear();
    }
  }
}
