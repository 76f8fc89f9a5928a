package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.CompositeKeySerializationUtils;
import org.apache.flink.runtime.state.StateEntry;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.heap.StateMap;
import org.apache.flink.runtime.state.heap.StateTable;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.util.CloseableIterator;

/**
 * Scans keyed state on the heap in place. A savepoint's iterator copies serializers for each key
 * group.
 */
final class HeapScan {

  private HeapScan() {}

  static void read(Object operator, AbstractKeyedStateBackend<Object> backend, Tallies tallies)
      throws Exception {
    TypeSerializer<Object> keys = backend.getKeySerializer();
    long prefix =
        CompositeKeySerializationUtils.computeRequiredBytesInKeyGroupPrefix(
            backend.getNumberOfKeyGroups());
    for (Map.Entry<String, StateTable<Object, Object, Object>> state :
        States.heapTables(backend).entrySet()) {
      StateTable<Object, Object, Object> table = state.getValue();
      TypeSerializer<Object> namespaces = table.getNamespaceSerializer();
      TypeSerializer<Object> values = table.getStateSerializer();
      boolean windowed = !VoidNamespaceSerializer.INSTANCE.equals(namespaces);
      boolean map = table.getMetaInfo().getStateType() == StateDescriptor.Type.MAP;
      Tallies.Tally tally =
          tallies.of(state.getKey(), windowed ? StateHistory.Kind.WINDOW : StateHistory.Kind.KEYED);
      for (StateMap<Object, Object, Object> keyGroup : table.getState()) {
        for (StateEntry<Object, Object, Object> entry :
            keyGroup.isEmpty() ? List.<StateEntry<Object, Object, Object>>of() : keyGroup) {
          long entries = map ? ((Map<?, ?>) entry.getState()).size() : 1;
          long key =
              prefix
                  + tallies.size(keys, entry.getKey())
                  + tallies.size(namespaces, entry.getNamespace());
          tally.add(entries, entries * key + tallies.size(values, entry.getState()));
          if (windowed) {
            tally.key(entry.getKey());
          } else {
            tally.newKey();
          }
        }
      }
    }
    readTimers(operator, keys, prefix, tallies);
  }

  /** Scans the timers through their queues, which works wherever they are kept. */
  static void readTimers(Object operator, TypeSerializer<Object> keys, long prefix, Tallies tallies)
      throws Exception {
    for (States.Timers timers : States.timers(operator)) {
      TypeSerializer<Object> namespaces = timers.namespaces();
      for (TimeDomain domain : TimeDomain.values()) {
        Tallies.Tally tally = tallies.timers(domain);
        try (CloseableIterator<InternalTimer<Object, Object>> queue =
            timers.queue(domain).iterator()) {
          while (queue.hasNext()) {
            InternalTimer<Object, Object> timer = queue.next();
            tally.add(
                1,
                prefix
                    + Long.BYTES
                    + tallies.size(keys, timer.getKey())
                    + tallies.size(namespaces, timer.getNamespace()));
            tally.key(timer.getKey());
          }
        }
      }
    }
  }
}
