package io.github.flinkverify.datastream.state;

import io.github.flinkverify.datastream.internals.States;
import io.github.flinkverify.observation.StateHistory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.CompositeKeySerializationUtils;
import org.apache.flink.runtime.state.FullSnapshotResources;
import org.apache.flink.runtime.state.HeapBroadcastState;
import org.apache.flink.runtime.state.KeyValueStateIterator;
import org.apache.flink.runtime.state.PartitionableListState;
import org.apache.flink.runtime.state.RegisteredBroadcastStateBackendMetaInfo;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;
import org.apache.flink.streaming.api.TimeDomain;

/** Measures each of an operator's states, as a savepoint would write them. It is a full scan. */
public final class StateScan {

  private static final String TIMER_PREFIX = "_timer_state/";

  private StateScan() {}

  /** One state at one moment. */
  public record Reading(StateHistory.Kind kind, boolean hasTtl, StateHistory.Size size) {}

  /** Whether the operator has anywhere to keep state. */
  public static boolean isStateful(Object operator) {
    return States.keyedBackend(operator) != null
        || !States.listStates(operator).isEmpty()
        || !States.broadcastStates(operator).isEmpty();
  }

  /** How many timers the operator has pending. */
  public static long timers(Object operator) {
    return Release.pending(operator, TimeDomain.EVENT_TIME)
        + Release.pending(operator, TimeDomain.PROCESSING_TIME);
  }

  /** The states by name. Timers are named for their kind. */
  public static Map<String, Reading> of(Object operator) throws Exception {
    Map<String, Reading> readings = new TreeMap<>();
    AbstractKeyedStateBackend<Object> backend = States.keyedBackend(operator);
    if (backend != null) {
      FullSnapshotResources<Object> snapshot = backend.savepoint().getSnapshotResources();
      try {
        readKeyed(backend, snapshot, readings);
      } finally {
        snapshot.release();
      }
    }
    DataOutputSerializer bytes = new DataOutputSerializer(256);
    for (Map.Entry<String, PartitionableListState<Object>> state :
        States.listStates(operator).entrySet()) {
      Tally tally = new Tally();
      for (Object element : state.getValue().get()) {
        tally.add(
            size(
                state.getValue().getStateMetaInfo().getPartitionStateSerializer(), element, bytes));
      }
      readings.put(state.getKey(), new Reading(StateHistory.Kind.OPERATOR, false, tally.size(0)));
    }
    for (Map.Entry<String, HeapBroadcastState<Object, Object>> state :
        States.broadcastStates(operator).entrySet()) {
      RegisteredBroadcastStateBackendMetaInfo<Object, Object> types =
          state.getValue().getStateMetaInfo();
      Tally tally = new Tally();
      for (Map.Entry<Object, Object> entry : state.getValue().entries()) {
        tally.add(
            size(types.getKeySerializer(), entry.getKey(), bytes)
                + size(types.getValueSerializer(), entry.getValue(), bytes));
      }
      readings.put(
          state.getKey(),
          new Reading(StateHistory.Kind.BROADCAST, false, tally.size(tally.entries)));
    }
    return readings;
  }

  private static void readKeyed(
      AbstractKeyedStateBackend<Object> backend,
      FullSnapshotResources<Object> snapshot,
      Map<String, Reading> readings)
      throws IOException {
    List<StateMetaInfoSnapshot> states = snapshot.getMetaInfoSnapshots();
    List<StateHistory.Kind> kinds = states.stream().map(StateScan::kind).toList();
    List<Tally> tallies = states.stream().map(state -> new Tally()).toList();
    List<Boolean> entryPerKey =
        states.stream()
            .map(
                state ->
                    kind(state) == StateHistory.Kind.KEYED
                        && !"MAP"
                            .equals(
                                state.getOption(
                                    StateMetaInfoSnapshot.CommonOptionsKeys.KEYED_STATE_TYPE)))
            .toList();
    int prefix =
        CompositeKeySerializationUtils.computeRequiredBytesInKeyGroupPrefix(
            backend.getNumberOfKeyGroups());
    DataInputDeserializer in = new DataInputDeserializer();
    try (KeyValueStateIterator entries = snapshot.createKVStateIterator()) {
      for (; entries.isValid(); entries.next()) {
        int id = entries.kvStateId();
        byte[] key = entries.key();
        tallies.get(id).add(key.length + entries.value().length);
        if (!entryPerKey.get(id)) {
          int start = prefix + (kinds.get(id) == StateHistory.Kind.TIMERS ? Long.BYTES : 0);
          in.setBuffer(key, start, key.length - start);
          backend.getKeySerializer().deserialize(in);
          tallies.get(id).keys.add(ByteBuffer.wrap(key, start, in.getPosition() - start));
        }
      }
    }
    for (int id = 0; id < states.size(); id++) {
      String name = states.get(id).getName();
      Tally tally = tallies.get(id);
      Reading reading =
          new Reading(
              kinds.get(id),
              States.hasTtl(States.keyedStates(backend).get(name)),
              tally.size(entryPerKey.get(id) ? tally.entries : tally.keys.size()));
      readings.merge(
          shownName(name),
          reading,
          (a, b) -> new Reading(a.kind(), false, a.size().plus(b.size())));
    }
  }

  private static String shownName(String name) {
    return !name.startsWith(TIMER_PREFIX)
        ? name
        : name.startsWith(TIMER_PREFIX + "event") ? "event-time timers" : "processing-time timers";
  }

  private static StateHistory.Kind kind(StateMetaInfoSnapshot state) {
    if (state.getBackendStateType() == StateMetaInfoSnapshot.BackendStateType.PRIORITY_QUEUE) {
      return StateHistory.Kind.TIMERS;
    }
    Object namespace =
        state.getTypeSerializerSnapshot(
            StateMetaInfoSnapshot.CommonSerializerKeys.NAMESPACE_SERIALIZER);
    return namespace instanceof VoidNamespaceSerializer.VoidNamespaceSerializerSnapshot
        ? StateHistory.Kind.KEYED
        : StateHistory.Kind.WINDOW;
  }

  private static int size(
      TypeSerializer<Object> serializer, Object value, DataOutputSerializer bytes)
      throws IOException {
    bytes.clear();
    serializer.serialize(value, bytes);
    return bytes.length();
  }

  private static final class Tally {
    final Set<ByteBuffer> keys = new HashSet<>();
    long entries;
    long bytes;

    void add(int size) {
      entries++;
      bytes += size;
    }

    StateHistory.Size size(long keyCount) {
      return new StateHistory.Size(keyCount, entries, bytes);
    }
  }
}
