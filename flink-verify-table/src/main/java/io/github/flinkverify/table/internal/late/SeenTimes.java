package io.github.flinkverify.table.internal.late;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.flink.api.common.state.MapState;
import org.jspecify.annotations.Nullable;

/**
 * The times at which each key has had rows, which an operator forgets. It keeps the most recent.
 */
final class SeenTimes {

  static final int MOST = 100_000;

  private final Map<Object, NavigableSet<Long>> byKey = new HashMap<>();
  private final Deque<Map.Entry<Object, Long>> oldestFirst = new ArrayDeque<>();

  /** The times under which an operator keeps rows. */
  static NavigableSet<Long> keysOf(@Nullable MapState<Long, ?> state) throws Exception {
    NavigableSet<Long> times = new TreeSet<>();
    if (state != null) {
      state.keys().forEach(times::add);
    }
    return times;
  }

  synchronized void add(Object key, long time) {
    if (byKey.computeIfAbsent(key, any -> new TreeSet<>()).add(time)) {
      oldestFirst.add(Map.entry(key, time));
    }
    if (oldestFirst.size() > MOST) {
      Map.Entry<Object, Long> oldest = oldestFirst.remove();
      NavigableSet<Long> times = requireNonNull(byKey.get(oldest.getKey()));
      times.remove(oldest.getValue());
      if (times.isEmpty()) {
        byKey.remove(oldest.getKey());
      }
    }
  }

  /** A key's times in a range, both ends included, in order. */
  synchronized List<Long> between(Object key, long from, long until) {
    NavigableSet<Long> times = byKey.get(key);
    return times == null || from > until
        ? List.of()
        : List.copyOf(times.subSet(from, true, until, true));
  }

  /** A key's last time at or before another, or null. */
  synchronized @Nullable Long latestUntil(Object key, long until) {
    NavigableSet<Long> times = byKey.get(key);
    return times == null ? null : times.floor(until);
  }
}
