package io.github.flinkverify.datastream.internal.flink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** Asynchronous state, whose API only Flink 2 has. */
public final class AsyncStates {

  private static final FlinkClass OPERATOR =
      async("AbstractAsyncStateStreamOperator")
          .before("2.1")
          .or(
              FlinkClass.flink(
                      "runtime.asyncprocessing.operators.AbstractAsyncKeyOrderedStreamOperator")
                  .since("2.1"))
          .or(async("AbstractAsyncStateStreamOperatorV2"));
  static final FlinkField<Object> CONTROLLER = OPERATOR.field("asyncExecutionController");
  private static final FlinkMethod<Object> WITH_KEY = OPERATOR.method("asyncProcessWithKey", 2);
  private static final FlinkMethod<Object> DRAIN =
      FlinkClass.flink("runtime.asyncprocessing.AsyncExecutionController")
          .since("2.0")
          .method("drainInflightRecords", 1);
  private static final FlinkMethod<Object> VALUE = api("ValueState").method("value", 0);
  private static final FlinkMethod<Iterable<Map.Entry<Object, Object>>> ENTRIES =
      api("MapState").method("entries", 0);
  private static final FlinkMethod<Object> APPENDED = api("AppendingState").method("get", 0);
  private static final FlinkClass LIST = api("ListState");

  private AsyncStates() {}

  /**
   * What a state of the operator's holds under a key: a list, a map or a value. It is null if there
   * is nothing.
   */
  public static @Nullable Object read(Object operator, Object state, Object key) {
    AtomicReference<@Nullable Object> value = new AtomicReference<>();
    ThrowingRunnable<Exception> reading = () -> value.set(current(state));
    WITH_KEY.call(operator, key, reading);
    drain(operator);
    return value.get();
  }

  static void drain(Object operator) {
    Object controller = CONTROLLER.ifIn(operator);
    if (controller != null) {
      try {
        DRAIN.call(controller, 0);
      } catch (RuntimeException e) {
        // It runs the job's own work, so this is the job's failure, whoever catches it.
        if (operator instanceof AbstractStreamOperator<?> own) {
          own.getContainingTask().getEnvironment().failExternally(e);
        }
        throw e;
      }
    }
  }

  private static @Nullable Object current(Object state) {
    if (ENTRIES.isIn(state)) {
      Map<Object, Object> map = new HashMap<>();
      Optional.ofNullable(ENTRIES.call(state))
          .ifPresent(all -> all.forEach(entry -> map.put(entry.getKey(), entry.getValue())));
      return map.isEmpty() ? null : map;
    }
    Object value = VALUE.isIn(state) ? VALUE.call(state) : APPENDED.call(state);
    if (value != null && LIST.isInstance(state)) {
      List<Object> list = new ArrayList<>();
      ((Iterable<?>) value).forEach(list::add);
      return list.isEmpty() ? null : list;
    }
    return value;
  }

  private static FlinkClass async(String name) {
    return FlinkClass.flink("runtime.asyncprocessing.operators." + name).since("2.0");
  }

  private static FlinkClass api(String name) {
    return FlinkClass.flink("api.common.state.v2." + name).since("2.0");
  }
}
