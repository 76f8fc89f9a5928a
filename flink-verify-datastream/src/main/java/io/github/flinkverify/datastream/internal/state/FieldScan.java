package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Measures the collections that an operator's function keeps in plain fields. */
public final class FieldScan {
  // Their elements have no serializer, so each counts as a reference.
  private static final int BYTES_PER_ELEMENT = 8;
  private static final int DEPTH = 3;

  private FieldScan() {}

  /** The fields that hold a collection, as {@code Class.field}. */
  public static Map<String, StateScan.Reading> of(Object operator) {
    Object code = Operators.code(operator);
    Map<String, StateScan.Reading> readings = new TreeMap<>();
    UserValues.ownFields(code)
        .forEach((name, value) -> {
          long elements = elements(value, DEPTH);
          if (elements > 0 || value instanceof Collection || value instanceof Map) {
            readings.put(
                name,
                new StateScan.Reading(
                    StateHistory.Kind.FIELD,
                    false,
                    new StateHistory.Size(0, elements, elements * BYTES_PER_ELEMENT)));
          }
        });
    return readings;
  }

  private static long elements(@Nullable Object value, int depth) {
    if (value == null || depth == 0) {
      return 0;
    }
    Collection<?> own =
        value instanceof Map<?, ?> map
            ? map.values()
            : value instanceof Collection<?> all ? all : null;
    long count = own == null ? 0 : own.size();
    for (Object part :
        own != null ? own : depth == DEPTH ? UserValues.ownFields(value).values() : List.of()) {
      count += elements(part, depth - 1);
    }
    return count;
  }
}
