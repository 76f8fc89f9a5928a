package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.datastream.internal.flink.ForStTables;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.Map;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;

/** Scans keyed state in ForSt, table by table. */
final class ForStScan {

  private ForStScan() {}

  static void read(Object operator, Tallies tallies) throws Exception {
    TypeSerializer<Object> keys = States.keySerializer(operator).duplicate();
    int prefix = ForStTables.keyPrefix(operator);
    DataInputDeserializer in = new DataInputDeserializer();
    for (Map.Entry<String, ForStTables.Table> state : ForStTables.of(operator).entrySet()) {
      Tallies.Tally tally =
          tallies.of(
              state.getKey(),
              state.getValue().isWindowed() ? StateHistory.Kind.WINDOW : StateHistory.Kind.KEYED);
      state
          .getValue()
          .forEach((key, value) -> {
            in.setBuffer(key, prefix, key.length - prefix);
            tally.key(keys.deserialize(in));
            tally.add(1, (long) key.length + value.length);
          });
    }
    HeapScan.readTimers(operator, keys, prefix, tallies);
  }
}
