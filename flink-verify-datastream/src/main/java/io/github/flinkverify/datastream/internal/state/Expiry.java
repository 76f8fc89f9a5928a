package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.flink.TtlClocks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.runtime.state.StateEntry;
import org.apache.flink.runtime.state.heap.StateMap;
import org.apache.flink.runtime.state.ttl.TtlValue;

/**
 * Removes from a copy's heap what has outlived its time to live, which Flink does only bit by bit.
 */
public final class Expiry {
  private Expiry() {}

  /** A keyed state's time to live in milliseconds, or 0. */
  public static long ttl(Object operator, String state) {
    StateTtlConfig config = States.ttl(operator, state);
    return config == null ? 0 : TtlClocks.millis(config);
  }

  public static void purge(Object operator, long now) {
    States.heapTables(States.keyedBackend(operator))
        .forEach((name, table) -> {
          long ttl = ttl(operator, name);
          if (ttl > 0) {
            Stream.of(table.getState()).forEach(keyGroup -> purge(keyGroup, now - ttl));
          }
        });
  }

  private static void purge(StateMap<Object, Object, Object> keyGroup, long cutoff) {
    Predicate<Object> expired =
        value -> value instanceof TtlValue<?> stamped && stamped.getLastAccessTimestamp() <= cutoff;
    List<StateEntry<Object, Object, Object>> gone = new ArrayList<>();
    for (StateEntry<Object, Object, Object> entry : keyGroup) {
      Collection<?> entries =
          entry.getState() instanceof Map<?, ?> map
              ? map.values()
              : entry.getState() instanceof List<?> list ? list : null;
      if (entries != null) {
        entries.removeIf(expired);
      }
      if (entries == null ? expired.test(entry.getState()) : entries.isEmpty()) {
        gone.add(entry);
      }
    }
    gone.forEach(entry -> keyGroup.remove(entry.getKey(), entry.getNamespace()));
  }
}
