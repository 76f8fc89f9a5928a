package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The collections in the fields of a user's function or writer. Nothing but reflection shows them.
 */
public final class HeldRecords {
  private HeldRecords() {}

  /** How many elements they hold. */
  public static long count(Object code) {
    return UserValues.ownFields(code).values().stream()
        .mapToLong(value -> elements(value).size())
        .sum();
  }

  /**
   * Gives the code an empty collection in place of each that holds data. The old one may be shared.
   */
  public static void forget(Object code) {
    for (Field field : Reflect.fields(code.getClass())) {
      Object value =
          UserValues.isForeign(field.getDeclaringClass()) ? null : Reflect.read(field, code);
      Collection<?> elements = elements(value);
      if (!elements.isEmpty() && elements.stream().noneMatch(AutoCloseable.class::isInstance)) {
        Stream.of(
                new ArrayList<>(),
                new ArrayDeque<>(),
                new LinkedBlockingQueue<>(),
                new LinkedHashSet<>(),
                new LinkedHashMap<>(),
                new TreeMap<>())
            .filter(field.getType()::isInstance)
            .filter(empty -> empty instanceof Map == value instanceof Map)
            .findFirst()
            .ifPresent(empty -> Reflect.write(field, code, empty));
      }
    }
  }

  private static Collection<?> elements(@Nullable Object value) {
    return value instanceof Collection<?> collection
        ? collection
        : value instanceof Map<?, ?> map ? map.values() : List.of();
  }
}
