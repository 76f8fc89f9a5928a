package io.github.flinkverify.datastream;

import io.github.flinkverify.datastream.internal.script.ScriptRunner;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.datastream.internal.state.StateValues;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** One named state of one operator, over all its instances. Broadcast state counts once. */
public final class StateView {

  private final ScriptRunner driver;
  private final String operator;
  private final String name;

  StateView(ScriptRunner driver, String operator, String name) {
    this.driver = driver;
    this.operator = operator;
    this.name = name;
  }

  /**
   * How many entries are stored: one for each key and window, for each entry of a map, and for each
   * element of operator state. An expired entry counts until Flink has removed it.
   */
  public long entries() {
    return size().entries();
  }

  /** How many bytes its keys and values take in a savepoint. */
  public long bytes() {
    return size().bytes();
  }

  /**
   * A copy of the value under a key: a {@code List} for list state, and a {@code Map} for map
   * state. It is empty if there is none, or if it has expired. To a time to live, this counts as a
   * read.
   */
  public <V> Optional<V> value(Object key, Class<V> type) {
    size();
    return driver
        .inspect(operator, instance -> StateValues.under(instance.operator(), name, key))
        .stream()
        .flatMap(Optional::stream)
        .findFirst()
        .map(type::cast);
  }

  private StateHistory.Size size() {
    List<Map<String, StateScan.Reading>> instances =
        driver.inspect(operator, instance -> StateScan.of(instance.operator()));
    List<StateScan.Reading> readings =
        instances.stream().map(states -> states.get(name)).filter(Objects::nonNull).toList();
    if (readings.isEmpty()) {
      Set<String> names = new TreeSet<>();
      instances.forEach(states ->
          states.forEach((known, reading) -> {
            if (reading.kind() != StateHistory.Kind.TIMERS) {
              names.add(known);
            }
          }));
      throw new IllegalArgumentException(
          "\"" + operator + "\" has no state named \"" + name + "\". It has: " + names + ".");
    }
    boolean replicated = readings.get(0).kind() == StateHistory.Kind.BROADCAST;
    return readings.stream()
        .limit(replicated ? 1 : readings.size())
        .map(StateScan.Reading::size)
        .reduce(StateHistory.Size.ZERO, StateHistory.Size::plus);
  }
}
