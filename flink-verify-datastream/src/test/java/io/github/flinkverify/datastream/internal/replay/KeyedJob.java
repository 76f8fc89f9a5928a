package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.datastream.Launched;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** A job of one keyed function, whose logic a test gives as lambdas. */
final class KeyedJob<T> extends KeyedProcessFunction<String, T, String> {
  static final long START = 1_772_445_600_000L;
  static final long MINUTE = 60_000;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  interface OnEvent<T> extends Serializable {
    void on(T event, Scope scope) throws Exception;
  }

  interface OnTimer extends Serializable {
    void on(Scope scope) throws Exception;
  }

  interface Time<T> extends Serializable {
    long of(T event);
  }

  /** What a lambda works with. Its time is that of the event or the timer. */
  record Scope(
      RuntimeContext runtime, Duration ttl, TimerService timers, Long time, Collector<String> out) {
    ListState<Long> list() {
      return runtime.getListState(expiring(new ListStateDescriptor<>("list", Types.LONG)));
    }

    MapState<String, Long> map() {
      return runtime.getMapState(
          expiring(new MapStateDescriptor<>("map", Types.STRING, Types.LONG)));
    }

    ValueState<Long> value() {
      return runtime.getState(expiring(new ValueStateDescriptor<>("value", Types.LONG)));
    }

    ValueState<List<Long>> listInValue() {
      return runtime.getState(
          expiring(new ValueStateDescriptor<>("values", Types.LIST(Types.LONG))));
    }

    List<Long> listed() throws Exception {
      List<Long> all = new ArrayList<>();
      list().get().forEach(all::add);
      return all;
    }

    long count() throws Exception {
      value().update(value().value() == null ? 1 : value().value() + 1);
      return value().value();
    }

    /** Replaces the key's one event-time timer. */
    void renewTimer(long delay) throws Exception {
      if (value().value() != null) {
        timers.deleteEventTimeTimer(value().value());
      }
      value().update(time + delay);
      timers.registerEventTimeTimer(time + delay);
    }

    private <D extends StateDescriptor<?, ?>> D expiring(D descriptor) {
      if (ttl != null) {
        descriptor.enableTimeToLive(StateTtlConfig.newBuilder(ttl).build());
      }
      return descriptor;
    }
  }

  private final transient List<T> input;
  private final KeySelector<T, String> key;
  private Time<T> time;
  private Duration bound = Duration.ZERO;
  private Duration ttl;
  private OnEvent<T> onEvent;
  private OnTimer onTimer = scope -> {};

  KeyedJob(List<T> input, KeySelector<T, String> key) {
    this.input = input;
    this.key = key;
  }

  KeyedJob<T> timedBy(Time<T> next) {
    time = next;
    return this;
  }

  KeyedJob<T> allowing(Duration next) {
    bound = next;
    return this;
  }

  KeyedJob<T> ttl(Duration next) {
    ttl = next;
    return this;
  }

  KeyedJob<T> onTimer(OnTimer next) {
    onTimer = next;
    return this;
  }

  /** Runs the job, and returns its output sorted. */
  List<String> run(OnEvent<T> logic) throws Exception {
    onEvent = logic;
    DataStream<T> events = StreamExecutionEnvironment.getExecutionEnvironment().fromData(input);
    Time<T> stamp = time;
    if (stamp != null) {
      events =
          events.assignTimestampsAndWatermarks(
              WatermarkStrategy.<T>forBoundedOutOfOrderness(bound)
                  .withTimestampAssigner((event, any) -> stamp.of(event)));
    }
    return events
        .keyBy(key, Types.STRING)
        .process(this, Types.STRING)
        .uid("keyed")
        .executeAndCollect(10_000)
        .stream()
        .sorted()
        .toList();
  }

  @Override
  public void processElement(T event, Context context, Collector<String> out) throws Exception {
    onEvent.on(
        event,
        new Scope(getRuntimeContext(), ttl, context.timerService(), context.timestamp(), out));
  }

  @Override
  public void onTimer(long due, OnTimerContext context, Collector<String> out) throws Exception {
    onTimer.on(new Scope(getRuntimeContext(), ttl, context.timerService(), due, out));
  }

  /** Runs a pipeline test at standard depth, without the checks that would only run it again. */
  static Launched launch(Class<?> jobs, String method) {
    Map<String, String> settings = new HashMap<>(Map.of("depth", "standard"));
    Stream.of("recovery", "state-backend", "object-reuse", "upgrade", "resource-leak")
        .forEach(check -> settings.put("check." + check, "off"));
    return Launched.with(settings, jobs, method);
  }
}
