package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.HeapBroadcastState;
import org.apache.flink.runtime.state.InternalPriorityQueue;
import org.apache.flink.runtime.state.PartitionableListState;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.runtime.state.heap.StateTable;
import org.apache.flink.runtime.state.internal.InternalKvState;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.jspecify.annotations.Nullable;

/** An open operator's state. Flink can list none of it without writing a savepoint. */
public final class States {

  private States() {}

  /** The keyed backend, also from behind the adaptor for asynchronous state. */
  public static @Nullable AbstractKeyedStateBackend<Object> keyedBackend(Object operator) {
    Object handler = Reflect.find(operator, "stateHandler");
    Object backend = Reflect.find(handler, "keyedStateBackend");
    if (backend == null) {
      backend = Reflect.find(Reflect.find(handler, "asyncKeyedStateBackend"), "keyedStateBackend");
    }
    @SuppressWarnings("unchecked")
    AbstractKeyedStateBackend<Object> known =
        backend instanceof AbstractKeyedStateBackend
            ? (AbstractKeyedStateBackend<Object>) backend
            : null;
    return known;
  }

  /** The keyed states that the operator has asked for, by name. */
  public static Map<String, InternalKvState<Object, Object, Object>> keyedStates(
      AbstractKeyedStateBackend<?> backend) {
    return Reflect.get(backend, "keyValueStatesByName");
  }

  /** Whether a keyed state has a time to live. */
  public static boolean hasTtl(@Nullable Object state) {
    return state != null && Reflect.isA(state.getClass(), "AbstractTtlDecorator");
  }

  /** The keyed states as objects, which only the heap backend holds. */
  public static Map<String, StateTable<Object, Object, Object>> heapTables(
      @Nullable AbstractKeyedStateBackend<?> backend) {
    return backend instanceof HeapKeyedStateBackend
        ? Reflect.get(backend, "registeredKVStates")
        : Map.of();
  }

  /** The operator's list states, by name. */
  public static Map<String, PartitionableListState<Object>> listStates(Object operator) {
    return operatorStates(operator, "registeredOperatorStates");
  }

  /** The operator's broadcast states, by name. */
  public static Map<String, HeapBroadcastState<Object, Object>> broadcastStates(Object operator) {
    return operatorStates(operator, "registeredBroadcastStates");
  }

  /** The operator's timer services. */
  public static List<Timers> timers(Object operator) {
    Map<String, Object> services =
        Reflect.find(Reflect.find(operator, "timeServiceManager"), "timerServices");
    return services == null
        ? List.of()
        : services.values().stream()
            .filter(service -> Reflect.find(service, "triggerTarget") != null)
            .map(Timers::new)
            .toList();
  }

  private static <S> Map<String, S> operatorStates(Object operator, String field) {
    Map<String, S> states =
        Reflect.find(
            Reflect.find(Reflect.find(operator, "stateHandler"), "operatorStateBackend"), field);
    return states == null ? Map.of() : states;
  }

  /** One timer service. Its public methods fire timers without bound, and cannot look at one. */
  public static final class Timers {
    private final Object service;

    private Timers(Object service) {
      this.service = service;
    }

    public InternalPriorityQueue<InternalTimer<Object, Object>> queue(TimeDomain domain) {
      return Reflect.get(
          service,
          domain == TimeDomain.EVENT_TIME ? "eventTimeTimersQueue" : "processingTimeTimersQueue");
    }

    public TypeSerializer<Object> namespaces() {
      return Reflect.get(service, "namespaceSerializer");
    }

    public long watermark() {
      return ((InternalTimerService<?>) service).currentWatermark();
    }

    /** Fires the first timer of a queue. */
    public void fireFirst(TimeDomain domain) throws Exception {
      InternalTimer<Object, Object> timer = requireNonNull(queue(domain).peek());
      Reflect.<KeyContext>get(service, "keyContext").setCurrentKey(timer.getKey());
      queue(domain).poll();
      Triggerable<Object, Object> target = Reflect.get(service, "triggerTarget");
      if (domain == TimeDomain.EVENT_TIME) {
        Reflect.set(
            service,
            "currentWatermark",
            Math.max(Reflect.<Long>get(service, "currentWatermark"), timer.getTimestamp()));
        target.onEventTime(timer);
      } else {
        target.onProcessingTime(timer);
      }
    }

    /** Tells of each event-time timer just before it fires. */
    public void beforeEventTimer(LongConsumer listener) {
      Triggerable<Object, Object> target = Reflect.find(service, "triggerTarget");
      if (target != null) {
        Reflect.set(service, "triggerTarget", new Announcing(target, listener));
      }
    }
  }

  private record Announcing(Triggerable<Object, Object> target, LongConsumer listener)
      implements Triggerable<Object, Object> {

    @Override
    public void onEventTime(InternalTimer<Object, Object> timer) throws Exception {
      listener.accept(timer.getTimestamp());
      target.onEventTime(timer);
    }

    @Override
    public void onProcessingTime(InternalTimer<Object, Object> timer) throws Exception {
      target.onProcessingTime(timer);
    }
  }
}
