package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.datastream.internal.flink.ForStTables;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.Map;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.HeapBroadcastState;
import org.apache.flink.runtime.state.PartitionableListState;
import org.apache.flink.runtime.state.RegisteredBroadcastStateBackendMetaInfo;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.streaming.api.TimeDomain;

/** Measures each of an operator's states, as a savepoint would write them. It is a full scan. */
public final class StateScan {

  private StateScan() {}

  /** One state at one moment. */
  public record Reading(StateHistory.Kind kind, boolean hasTtl, StateHistory.Size size) {}

  /** Whether the operator has anywhere to keep state. */
  public static boolean isStateful(Object operator) {
    return States.isKeyed(operator)
        || !States.listStates(operator).isEmpty()
        || !States.broadcastStates(operator).isEmpty();
  }

  /** How many timers the operator has pending. */
  public static long timers(Object operator) {
    return PendingTimers.pending(operator, TimeDomain.EVENT_TIME)
        + PendingTimers.pending(operator, TimeDomain.PROCESSING_TIME);
  }

  /** The states by name. Timers are named for their kind. */
  public static Map<String, Reading> of(Object operator) throws Exception {
    if (!States.isReadable(operator)) {
      throw new UnsupportedOperationException("flink-verify does not know its state backend");
    }
    States.writeThrough(operator);
    Tallies tallies = new Tallies();
    AbstractKeyedStateBackend<Object> backend = States.keyedBackend(operator);
    if (backend instanceof HeapKeyedStateBackend) {
      HeapScan.read(operator, backend, tallies);
    } else if (ForStTables.hold(operator)) {
      ForStScan.read(operator, tallies);
    } else if (backend != null) {
      SavepointScan.read(backend, tallies);
    }
    for (Map.Entry<String, PartitionableListState<Object>> state :
        States.listStates(operator).entrySet()) {
      Tallies.Tally tally = tallies.of(state.getKey(), StateHistory.Kind.OPERATOR);
      for (Object element : state.getValue().get()) {
        tally.add(
            1,
            tallies.size(
                state.getValue().getStateMetaInfo().getPartitionStateSerializer(), element));
      }
    }
    for (Map.Entry<String, HeapBroadcastState<Object, Object>> state :
        States.broadcastStates(operator).entrySet()) {
      RegisteredBroadcastStateBackendMetaInfo<Object, Object> types =
          state.getValue().getStateMetaInfo();
      Tallies.Tally tally = tallies.of(state.getKey(), StateHistory.Kind.BROADCAST);
      for (Map.Entry<Object, Object> entry : state.getValue().entries()) {
        tally.add(
            1,
            tallies.size(types.getKeySerializer(), entry.getKey())
                + tallies.size(types.getValueSerializer(), entry.getValue()));
        tally.newKey();
      }
    }
    return tallies.readings(name -> States.ttl(operator, name) != null);
  }
}
