package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.DefaultOperatorStateBackend;
import org.apache.flink.runtime.state.HeapBroadcastState;
import org.apache.flink.runtime.state.InternalPriorityQueue;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.PartitionableListState;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateSnapshotContextSynchronousImpl;
import org.apache.flink.runtime.state.delegate.DelegatingStateBackend;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.runtime.state.heap.StateTable;
import org.apache.flink.runtime.state.internal.InternalKvState;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManagerImpl;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.InternalTimerServiceImpl;
import org.apache.flink.streaming.api.operators.StreamOperatorStateHandler;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.jspecify.annotations.Nullable;

/** An open operator's state. Flink can list none of it without writing a savepoint. */
public final class States {

  private static final FlinkClass OPERATOR =
      FlinkClass.of(AbstractStreamOperator.class).or(FlinkClass.of(AbstractStreamOperatorV2.class));
  private static final FlinkField<StreamOperatorStateHandler> HANDLER =
      OPERATOR.field("stateHandler");
  private static final FlinkField<Object> TIME_SERVICES = OPERATOR.field("timeServiceManager");
  private static final FlinkField<Object> ASYNC_BACKEND =
      FlinkClass.of(StreamOperatorStateHandler.class).since("2.0").field("asyncKeyedStateBackend");
  private static final FlinkField<TypeSerializer<Object>> ASYNC_KEYS =
      FlinkClass.of(StreamOperatorStateHandler.class).since("2.0").field("keySerializer");
  private static final FlinkField<Object> ADAPTED =
      FlinkClass.flink("runtime.state.v2.adaptor.AsyncKeyedStateBackendAdaptor")
          .since("2.0")
          .field("keyedStateBackend");
  private static final String CHANGELOG_LIBRARY =
      "org.apache.flink.state.changelog.ChangelogStateBackend";
  private static final FlinkClass CHANGELOG =
      FlinkClass.flink("state.changelog.ChangelogKeyedStateBackend").inLibraryOf(CHANGELOG_LIBRARY);
  private static final FlinkField<Object> LOGGED = CHANGELOG.field("keyedStateBackend");
  private static final FlinkField<Map<String, InternalKvState<Object, Object, Object>>>
      KEYED_STATES =
          FlinkClass.of(AbstractKeyedStateBackend.class)
              .or(CHANGELOG)
              .field("keyValueStatesByName");
  private static final FlinkField<Object> TRACKED =
      FlinkClass.moved(
              "runtime.state.metrics.AbstractLatencyTrackState",
              "2.1",
              "runtime.state.metrics.AbstractMetricsTrackState")
          .field("original");
  private static final FlinkField<StateTtlConfig> TTL =
      FlinkClass.flink("runtime.state.ttl.AbstractTtlDecorator").field("config");
  private static final FlinkField<Map<String, StateTable<Object, Object, Object>>> HEAP_TABLES =
      FlinkClass.of(HeapKeyedStateBackend.class).field("registeredKVStates");
  private static final FlinkClass OPERATOR_STATES =
      FlinkClass.of(DefaultOperatorStateBackend.class);
  private static final FlinkField<Map<String, PartitionableListState<Object>>> LISTS =
      OPERATOR_STATES.field("registeredOperatorStates");
  private static final FlinkField<Map<String, HeapBroadcastState<Object, Object>>> BROADCASTS =
      OPERATOR_STATES.field("registeredBroadcastStates");
  private static final FlinkField<Map<String, Object>> TIMER_SERVICES =
      FlinkClass.of(InternalTimeServiceManagerImpl.class).field("timerServices");
  private static final FlinkClass TIMERS = FlinkClass.of(InternalTimerServiceImpl.class);
  private static final FlinkField<Triggerable<Object, Object>> TIMER_TARGET =
      TIMERS.field("triggerTarget");
  private static final FlinkField<InternalPriorityQueue<InternalTimer<Object, Object>>>
      EVENT_TIMERS = TIMERS.field("eventTimeTimersQueue");
  private static final FlinkField<InternalPriorityQueue<InternalTimer<Object, Object>>>
      CLOCK_TIMERS = TIMERS.field("processingTimeTimersQueue");
  private static final FlinkField<TypeSerializer<Object>> TIMER_NAMESPACES =
      TIMERS.field("namespaceSerializer");

  private static final FlinkClass CACHES_STATE =
      OperatorKinds.sql("rank.FastTop1Function")
          .or(OperatorKinds.sql("rank.UpdatableTopNFunction"))
          .or(OperatorKinds.sql("rank.async.AsyncStateFastTop1Function").since("2.0"));

  private static final FlinkClass ON_HEAP =
      FlinkClass.of(HashMapStateBackend.class)
          .or(FlinkClass.flink("runtime.state.filesystem.AbstractFileStateBackend").before("2.0"));

  private States() {}

  /** Whether a backend keeps state as objects, also from behind a changelog. */
  public static boolean isOnHeap(StateBackend backend) {
    return backend instanceof DelegatingStateBackend outer
        ? isOnHeap(outer.getDelegatedStateBackend())
        : ON_HEAP.isInstance(backend);
  }

  /** Whether the operator has a backend for keyed state, of whatever kind. */
  public static boolean isKeyed(Object operator) {
    return backend(operator) != null;
  }

  /** Whether all the state that Flink keeps for the operator can be listed. */
  public static boolean isReadable(Object operator) {
    StreamOperatorStateHandler handler = HANDLER.ifIn(operator);
    return handler != null
        && OPERATOR_STATES.isInstance(handler.getOperatorStateBackend())
        && (!isKeyed(operator) || keyedBackend(operator) != null || ForStTables.hold(operator));
  }

  /**
   * The backend that stores the keyed state, from behind a changelog or the adaptor for
   * asynchronous state. It is null for asynchronous ForSt.
   */
  @SuppressWarnings("unchecked")
  public static @Nullable AbstractKeyedStateBackend<Object> keyedBackend(Object operator) {
    return storage(operator) instanceof AbstractKeyedStateBackend<?> known
        ? (AbstractKeyedStateBackend<Object>) known
        : null;
  }

  /** The serializer of a keyed operator's keys. */
  @SuppressWarnings("unchecked")
  public static TypeSerializer<Object> keySerializer(Object operator) {
    return backend(operator) instanceof KeyedStateBackend<?> backend
        ? (TypeSerializer<Object>) backend.getKeySerializer()
        : ASYNC_KEYS.get(HANDLER.get(operator));
  }

  /**
   * The keyed states that the operator has asked for, by name, but for those of asynchronous ForSt.
   */
  public static Map<String, InternalKvState<Object, Object, Object>> keyedStates(Object operator) {
    return requireNonNullElse(KEYED_STATES.ifIn(backend(operator)), Map.of());
  }

  /** The states that the operator has asked of asynchronous ForSt, by name. */
  public static Map<String, Object> asyncStates(Object operator) {
    return requireNonNullElse(ForStTables.ASYNC_STATES.ifIn(backend(operator)), Map.of());
  }

  /** The time to live of a keyed state, or null if it has none. */
  public static @Nullable StateTtlConfig ttl(Object operator, String name) {
    Object state = keyedStates(operator).get(name);
    return TTL.ifIn(
        state == null
            ? asyncStates(operator).get(name)
            : TRACKED.isIn(state) ? TRACKED.get(state) : state);
  }

  /**
   * Has the backend hold all of the operator's keyed state, as before a checkpoint. Some of SQL's
   * rankings write their cache only then. Nothing comes of it that the job would not emit anyway.
   */
  public static void writeThrough(Object operator) throws Exception {
    AsyncStates.drain(operator);
    if (Operators.userCode(operator) instanceof CheckpointedFunction ranking
        && CACHES_STATE.isInstance(ranking)) {
      ranking.snapshotState(new StateSnapshotContextSynchronousImpl(0, 0));
      AsyncStates.drain(operator);
    }
  }

  static @Nullable Object storage(Object operator) {
    Object backend = backend(operator);
    return LOGGED.isIn(backend) ? LOGGED.get(backend) : backend;
  }

  private static @Nullable Object backend(Object operator) {
    StreamOperatorStateHandler handler = HANDLER.ifIn(operator);
    Object async = ASYNC_BACKEND.ifIn(handler);
    if (async != null) {
      return ADAPTED.isIn(async) ? ADAPTED.get(async) : async;
    }
    return handler == null ? null : handler.getKeyedStateBackend();
  }

  /** The keyed states as objects, which only the heap backend holds. */
  public static Map<String, StateTable<Object, Object, Object>> heapTables(
      @Nullable AbstractKeyedStateBackend<?> backend) {
    return requireNonNullElse(HEAP_TABLES.ifIn(backend), Map.of());
  }

  /** The operator's list states, by name. */
  public static Map<String, PartitionableListState<Object>> listStates(Object operator) {
    return operatorStates(operator, LISTS);
  }

  /** The operator's broadcast states, by name. */
  public static Map<String, HeapBroadcastState<Object, Object>> broadcastStates(Object operator) {
    return operatorStates(operator, BROADCASTS);
  }

  /** The operator's timer services. */
  public static List<Timers> timers(Object operator) {
    Map<String, Object> services = TIMER_SERVICES.ifIn(TIME_SERVICES.ifIn(operator));
    return services == null
        ? List.of()
        : services.values().stream()
            .filter(service -> TIMER_TARGET.getNullable(service) != null)
            .map(Timers::new)
            .toList();
  }

  private static <S> Map<String, S> operatorStates(
      Object operator, FlinkField<Map<String, S>> field) {
    StreamOperatorStateHandler handler = HANDLER.ifIn(operator);
    return requireNonNullElse(
        field.ifIn(handler == null ? null : handler.getOperatorStateBackend()), Map.of());
  }

  /** One timer service. Its public methods fire timers without bound, and cannot look at one. */
  public static final class Timers {
    private final Object service;

    private Timers(Object service) {
      this.service = service;
    }

    public InternalPriorityQueue<InternalTimer<Object, Object>> queue(TimeDomain domain) {
      return (domain == TimeDomain.EVENT_TIME ? EVENT_TIMERS : CLOCK_TIMERS).get(service);
    }

    public TypeSerializer<Object> namespaces() {
      return TIMER_NAMESPACES.get(service);
    }

    public long watermark() {
      return ((InternalTimerService<?>) service).currentWatermark();
    }

    /** Tells of the kind and time of each timer just before it fires. */
    public void beforeTimer(ObjLongConsumer<TimeDomain> listener) {
      Triggerable<Object, Object> target = TIMER_TARGET.getNullable(service);
      if (target != null) {
        TIMER_TARGET.set(service, new Announcing(target, listener));
      }
    }
  }

  private record Announcing(
      Triggerable<Object, Object> target, ObjLongConsumer<TimeDomain> listener)
      implements Triggerable<Object, Object> {

    @Override
    public void onEventTime(InternalTimer<Object, Object> timer) throws Exception {
      listener.accept(TimeDomain.EVENT_TIME, timer.getTimestamp());
      target.onEventTime(timer);
    }

    @Override
    public void onProcessingTime(InternalTimer<Object, Object> timer) throws Exception {
      listener.accept(TimeDomain.PROCESSING_TIME, timer.getTimestamp());
      target.onProcessingTime(timer);
    }
  }
}
