package workload;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Correct jobs over the scans of parcels. */
public final class Parcels {
  private Parcels() {}

  /** A parcel that passes a depot. */
  public static class Scan {
    public String parcelId;
    public String depot;
    public int grams;
    public long time;

    static Scan parse(String line) {
      String[] cells = line.split(",");
      Scan scan = new Scan();
      scan.parcelId = cells[0];
      scan.depot = cells[1];
      scan.grams = Integer.parseInt(cells[2]);
      scan.time = Long.parseLong(cells[3]);
      return scan;
    }
  }

  static DataStream<String> perMinute(DataStream<Scan> scans) {
    return scans
        .keyBy(scan -> scan.depot)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .process(new Count())
        .uid("count");
  }

  static DataStream<Scan> firstScans(DataStream<Scan> scans) {
    return scans.keyBy(scan -> scan.parcelId).filter(new FirstScan()).uid("first");
  }

  static DataStream<String> followers(DataStream<Scan> earlier, DataStream<Scan> later) {
    return earlier
        .keyBy(scan -> scan.depot)
        .intervalJoin(later.keyBy(scan -> scan.depot))
        .between(Duration.ofSeconds(1), Duration.ofSeconds(10))
        .process(new Pair())
        .uid("pairs");
  }

  static DataStream<String> batches(DataStream<Scan> scans) {
    return scans.keyBy(scan -> scan.depot).process(new Batch()).uid("batch");
  }

  private static final class Count extends ProcessWindowFunction<Scan, String, String, TimeWindow> {
    @Override
    public void process(
        String depot, Context context, Iterable<Scan> scans, Collector<String> out) {
      List<Scan> all = new ArrayList<>();
      scans.forEach(all::add);
      out.collect(depot + "=" + all.size());
    }
  }

  private static final class FirstScan extends RichFilterFunction<Scan> {
    private transient ValueState<Boolean> seen;

    @Override
    public void open(OpenContext context) {
      var descriptor = new ValueStateDescriptor<>("seen", Boolean.class);
      descriptor.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofHours(1)).build());
      seen = getRuntimeContext().getState(descriptor);
    }

    @Override
    public boolean filter(Scan scan) throws Exception {
      boolean first = seen.value() == null;
      seen.update(true);
      return first;
    }
  }

  private static final class Pair extends ProcessJoinFunction<Scan, Scan, String> {
    @Override
    public void processElement(Scan first, Scan next, Context context, Collector<String> out) {
      out.collect(first.parcelId + ">" + next.parcelId);
    }
  }

  private static final class Batch extends KeyedProcessFunction<String, Scan, String> {
    private transient ListState<String> held;
    private transient Counter batches;

    @Override
    public void open(OpenContext context) {
      held = getRuntimeContext().getListState(new ListStateDescriptor<>("held", String.class));
      batches = getRuntimeContext().getMetricGroup().counter("batches");
    }

    @Override
    public void processElement(Scan scan, Context context, Collector<String> out) throws Exception {
      held.add(scan.parcelId);
      context.timerService().registerEventTimeTimer(scan.time + 10_000);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<String> out) throws Exception {
      held.get().forEach(out::collect);
      held.clear();
      batches.inc();
    }
  }
}
