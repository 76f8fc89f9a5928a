package io.github.flinkverify.datastream.internal.state;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.AsyncStates;
import io.github.flinkverify.datastream.internal.flink.ForStTables;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.flink.Subtask;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.state.AggregatingState;
import org.apache.flink.api.common.state.AppendingState;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.HeapBroadcastState;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.heap.StateTable;
import org.apache.flink.runtime.state.internal.InternalKvState;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** An operator's state as objects, with the serializers that write them. */
public final class StateValues {

  private StateValues() {}

  /** One entry. Operator state has no key. */
  public record Entry(@Nullable Object key, Object value) {}

  /** One state. Its entries are empty for keyed state that is not on the heap. */
  public record Named(
      String name, TypeSerializer<Object> serializer, Supplier<Stream<Entry>> entries) {}

  /** Every state that the operator has asked for. */
  public static List<Named> of(Object operator) {
    List<Named> states = new ArrayList<>();
    AbstractKeyedStateBackend<Object> backend = States.keyedBackend(operator);
    Map<String, StateTable<Object, Object, Object>> tables = States.heapTables(backend);
    tables.forEach((name, table) ->
        states.add(
            new Named(
                name,
                table.getStateSerializer(),
                () ->
                    StreamSupport.stream(table.spliterator(), false)
                        .map(entry -> new Entry(entry.getKey(), entry.getState())))));
    if (backend == null) {
      ForStTables.of(operator)
          .forEach((name, table) -> states.add(new Named(name, table.values(), Stream::empty)));
    } else if (tables.isEmpty()) {
      States.keyedStates(operator)
          .forEach((name, state) ->
              states.add(new Named(name, state.getValueSerializer(), Stream::empty)));
    }
    States.listStates(operator)
        .forEach((name, list) ->
            states.add(
                new Named(
                    name,
                    list.getStateMetaInfo().getPartitionStateSerializer(),
                    () ->
                        StreamSupport.stream(list.get().spliterator(), false)
                            .map(value -> new Entry(null, value)))));
    States.broadcastStates(operator)
        .forEach((name, map) ->
            states.add(
                new Named(
                    name,
                    map.getStateMetaInfo().getValueSerializer(),
                    () ->
                        StreamSupport.stream(map.entries().spliterator(), false)
                            .map(entry -> new Entry(entry.getKey(), entry.getValue())))));
    return states;
  }

  /**
   * A copy of what a keyed or broadcast state holds under a key, if this instance holds that key.
   */
  public static Optional<Object> under(Object operator, String name, Object key) throws Exception {
    HeapBroadcastState<Object, Object> broadcast = States.broadcastStates(operator).get(name);
    if (broadcast != null) {
      return Optional.ofNullable(broadcast.get(key))
          .map(broadcast.getStateMetaInfo().getValueSerializer()::copy);
    }
    AbstractKeyedStateBackend<Object> backend = States.keyedBackend(operator);
    InternalKvState<Object, Object, Object> state = States.keyedStates(operator).get(name);
    Object asyncState = States.asyncStates(operator).get(name);
    if (asyncState != null) {
      requireAddressable(
          operator, name, key, requireNonNull(ForStTables.of(operator).get(name)).isWindowed());
      return owns(operator, key)
          ? Optional.ofNullable(AsyncStates.read(operator, asyncState, key))
          : Optional.empty();
    }
    if (backend == null || state == null) {
      return Optional.empty();
    }
    requireAddressable(
        operator,
        name,
        key,
        !VoidNamespaceSerializer.INSTANCE.equals(state.getNamespaceSerializer()));
    if (!owns(operator, key)) {
      return Optional.empty();
    }
    backend.setCurrentKey(key);
    state.setCurrentNamespace(VoidNamespace.INSTANCE);
    return Optional.ofNullable(read(state));
  }

  private static void requireAddressable(Object operator, String name, Object key, boolean windowed)
      throws IOException {
    if (windowed) {
      throw new IllegalArgumentException(
          "State \"" + name + "\" is kept per window, so a key alone names no value.");
    }
    try {
      InstantiationUtil.serializeToByteArray(States.keySerializer(operator), key);
    } catch (ClassCastException e) {
      throw new IllegalArgumentException(
          "The keys of state \"" + name + "\" are not of type " + key.getClass().getName() + ".",
          e);
    }
  }

  private static boolean owns(Object operator, Object key) {
    Subtask task =
        Subtask.of(
            operator instanceof AbstractStreamOperatorV2<?> v2
                ? v2.getRuntimeContext()
                : ((AbstractStreamOperator<?>) operator).getRuntimeContext());
    return task.index()
        == KeyGroupRangeAssignment.assignKeyToParallelOperator(
            key, task.maxParallelism(), task.parallelism());
  }

  private static @Nullable Object read(InternalKvState<Object, Object, Object> state)
      throws Exception {
    Object value;
    if (state instanceof MapState<?, ?> map) {
      Map<Object, Object> entries = new HashMap<>();
      map.entries().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
      value = entries.isEmpty() ? null : entries;
    } else if (state instanceof ListState<?> list) {
      List<Object> elements = new ArrayList<>();
      Optional.ofNullable(list.get()).ifPresent(all -> all.forEach(elements::add));
      value = elements.isEmpty() ? null : elements;
    } else if (state instanceof AggregatingState<?, ?> aggregate) {
      return aggregate.get();
    } else {
      value =
          state instanceof ValueState<?> single
              ? single.value()
              : ((AppendingState<?, ?>) state).get();
    }
    return value == null ? null : state.getValueSerializer().copy(value);
  }
}
