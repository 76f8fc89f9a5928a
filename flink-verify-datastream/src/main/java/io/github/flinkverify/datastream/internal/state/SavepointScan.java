package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.spi.observation.StateHistory;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.CompositeKeySerializationUtils;
import org.apache.flink.runtime.state.FullSnapshotResources;
import org.apache.flink.runtime.state.KeyValueStateIterator;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;
import org.apache.flink.streaming.api.TimeDomain;

/** Scans keyed state on any backend, through the iterator that writes a savepoint. */
final class SavepointScan {

  private SavepointScan() {}

  static void read(AbstractKeyedStateBackend<Object> backend, Tallies tallies) throws Exception {
    FullSnapshotResources<Object> snapshot = backend.savepoint().getSnapshotResources();
    List<StateMetaInfoSnapshot> states = snapshot.getMetaInfoSnapshots();
    List<Tallies.Tally> byId = states.stream().map(state -> tally(state, tallies)).toList();
    int prefix =
        CompositeKeySerializationUtils.computeRequiredBytesInKeyGroupPrefix(
            backend.getNumberOfKeyGroups());
    DataInputDeserializer in = new DataInputDeserializer();
    try (KeyValueStateIterator entries = snapshot.createKVStateIterator()) {
      for (; entries.isValid(); entries.next()) {
        byte[] key = entries.key();
        int start = prefix + (isTimers(states.get(entries.kvStateId())) ? Long.BYTES : 0);
        in.setBuffer(key, start, key.length - start);
        Tallies.Tally tally = byId.get(entries.kvStateId());
        tally.key(backend.getKeySerializer().deserialize(in));
        tally.add(1, (long) key.length + entries.value().length);
      }
    } finally {
      snapshot.release();
    }
  }

  private static Tallies.Tally tally(StateMetaInfoSnapshot state, Tallies tallies) {
    if (isTimers(state)) {
      return tallies.timers(
          state.getName().startsWith("_timer_state/event")
              ? TimeDomain.EVENT_TIME
              : TimeDomain.PROCESSING_TIME);
    }
    Object namespace =
        state.getTypeSerializerSnapshot(
            StateMetaInfoSnapshot.CommonSerializerKeys.NAMESPACE_SERIALIZER);
    return tallies.of(
        state.getName(),
        namespace instanceof VoidNamespaceSerializer.VoidNamespaceSerializerSnapshot
            ? StateHistory.Kind.KEYED
            : StateHistory.Kind.WINDOW);
  }

  private static boolean isTimers(StateMetaInfoSnapshot state) {
    return state.getBackendStateType() == StateMetaInfoSnapshot.BackendStateType.PRIORITY_QUEUE;
  }
}
