package io.github.flinkverify.datastream.internal.flink;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * A user's record taken apart one level deep, so that another can be put together from changed
 * parts.
 *
 * @param names each part's field or key. It is empty for an element, and for the one part of a
 *     wrapper.
 */
public record RecordParts(List<String> names, List<@Nullable Object> values, Assembler assembler) {
  /** Makes a value of the same class from other parts. */
  public interface Assembler {
    Object assemble(@Nullable Object[] parts) throws ReflectiveOperationException;
  }

  /** The parts of a value, or null if it has none that can be changed. */
  public static @Nullable RecordParts of(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof Row row) {
      return ofRow(row);
    }
    if (SqlRows.isSqlValue(value)) {
      return SqlRows.parts(value);
    }
    if (value instanceof Object[] array) {
      return elements(
          Arrays.asList(array), parts -> Arrays.copyOf(parts, parts.length, array.getClass()));
    }
    if (type.getName().startsWith("java.")) {
      return ofContainer(value);
    }
    // Avro's records hold their schema, and Jackson's nodes their factory.
    boolean opaque =
        type.isArray()
            || value instanceof Enum
            || value instanceof CharSequence
            || type.getName().contains("Schema")
            || type.getName().endsWith("Factory");
    return opaque ? null : ofFields(value);
  }

  /** A record's text, also if its class has no {@code toString}. */
  public static String text(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return new String(bytes, StandardCharsets.UTF_8);
    }
    String own = String.valueOf(value);
    RecordParts parts =
        value != null && own.endsWith("@" + Integer.toHexString(value.hashCode()))
            ? of(value)
            : null;
    return value == null || parts == null
        ? own
        : IntStream.range(0, parts.names().size())
            .mapToObj(i -> parts.names().get(i) + "=" + parts.values().get(i))
            .collect(joining(", ", value.getClass().getSimpleName() + "[", "]"));
  }

  static RecordParts elements(Collection<?> elements, Assembler assembler) {
    return new RecordParts(
        Collections.nCopies(elements.size(), ""), new ArrayList<>(elements), assembler);
  }

  private static @Nullable RecordParts ofContainer(Object value) {
    if (value instanceof ArrayList<?> list) {
      return elements(list, parts -> new ArrayList<>(Arrays.asList(parts)));
    }
    if (value instanceof HashSet<?> set) {
      return elements(set, parts -> new LinkedHashSet<>(Arrays.asList(parts)));
    }
    if (value instanceof HashMap<?, ?> map) {
      List<?> keys = new ArrayList<>(map.keySet());
      return new RecordParts(
          keys.stream().map(String::valueOf).toList(),
          new ArrayList<>(map.values()),
          parts -> {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            for (int i = 0; i < parts.length; i++) {
              copy.put(keys.get(i), parts[i]);
            }
            return copy;
          });
    }
    return null;
  }

  private static RecordParts ofRow(Row row) {
    Set<String> named = row.getFieldNames(true);
    List<String> names =
        named != null
            ? List.copyOf(named)
            : IntStream.range(0, row.getArity()).mapToObj(i -> "f" + i).toList();
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      values.add(named == null ? row.getField(i) : row.getField(names.get(i)));
    }
    return new RecordParts(
        names,
        values,
        parts -> {
          Row copy = Row.copy(row);
          for (int i = 0; i < parts.length; i++) {
            if (named == null) {
              copy.setField(i, parts[i]);
            } else {
              copy.setField(names.get(i), parts[i]);
            }
          }
          return copy;
        });
  }

  private static RecordParts ofFields(Object value) {
    Class<?> type = value.getClass();
    List<Field> fields = List.copyOf(Reflect.fields(type));
    List<@Nullable Object> values = new ArrayList<>();
    fields.forEach(field -> values.add(Reflect.read(field, value)));
    return new RecordParts(
        fields.stream().map(Field::getName).toList(),
        values,
        parts -> ObjectCopies.object(type, fields, parts));
  }
}
