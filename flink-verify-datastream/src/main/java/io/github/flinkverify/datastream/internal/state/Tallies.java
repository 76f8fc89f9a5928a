package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.spi.observation.StateHistory;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.TimeDomain;
import org.jspecify.annotations.Nullable;

/** The running totals of one scan. */
final class Tallies {

  private final Map<String, Tally> states = new TreeMap<>();
  private final DataOutputSerializer scratch = new DataOutputSerializer(256);

  static final class Tally {
    private final StateHistory.Kind kind;
    private final Set<Object> repeatedKeys = new HashSet<>();
    private long keys;
    private long entries;
    private long bytes;

    private Tally(StateHistory.Kind kind) {
      this.kind = kind;
    }

    void add(long moreEntries, long moreBytes) {
      entries += moreEntries;
      bytes += moreBytes;
    }

    /** Counts a key that is known not to come again. */
    void newKey() {
      keys++;
    }

    void key(Object key) {
      repeatedKeys.add(key);
    }
  }

  Tally of(String name, StateHistory.Kind kind) {
    return states.computeIfAbsent(name, any -> new Tally(kind));
  }

  Tally timers(TimeDomain domain) {
    return of(
        domain == TimeDomain.EVENT_TIME ? "event-time timers" : "processing-time timers",
        StateHistory.Kind.TIMERS);
  }

  int size(TypeSerializer<Object> serializer, @Nullable Object value) throws IOException {
    scratch.clear();
    serializer.serialize(value, scratch);
    return scratch.length();
  }

  Map<String, StateScan.Reading> readings(Predicate<String> hasTtl) {
    Map<String, StateScan.Reading> readings = new TreeMap<>();
    states.forEach((name, tally) ->
        readings.put(
            name,
            new StateScan.Reading(
                tally.kind,
                hasTtl.test(name),
                new StateHistory.Size(
                    tally.keys + tally.repeatedKeys.size(), tally.entries, tally.bytes))));
    return readings;
  }
}
