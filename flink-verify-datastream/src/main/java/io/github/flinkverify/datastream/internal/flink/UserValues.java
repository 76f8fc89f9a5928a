package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.runtime.state.ttl.TtlValue;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Looks inside users' objects, which need have no {@code equals}, {@code hashCode} or {@code
 * toString}.
 */
public final class UserValues {

  private static final int DEPTH = 16;

  private UserValues() {}

  /** The fields that the user's own classes declare in an object, as {@code Class.field}. */
  public static Map<String, @Nullable Object> ownFields(Object value) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Field field : Reflect.fields(value.getClass())) {
      if (!isForeign(field.getDeclaringClass()) && !field.isSynthetic()) {
        fields.put(
            field.getDeclaringClass().getSimpleName() + "." + field.getName(),
            Reflect.read(field, value));
      }
    }
    return fields;
  }

  /**
   * Whether a class is the JDK's or Flink's, and not a tuple, which only holds the user's values.
   */
  public static boolean isForeign(Class<?> type) {
    return type.getClassLoader() == null
        || type.getName().startsWith("java.")
        || (FlinkJars.contain(type) && !Tuple.class.isAssignableFrom(type));
  }

  /** The types of the static fields that a class declares. */
  public static List<Class<?>> staticFieldTypes(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .filter(field -> Modifier.isStatic(field.getModifiers()))
        .<Class<?>>map(Field::getType)
        .toList();
  }

  /** Whether a value is one of the runtime's own objects, such as a state or a metric. */
  public static boolean isRuntimeHandle(@Nullable Object value) {
    return value != null
        && FlinkJars.contain(value.getClass())
        && value.getClass().getPackageName().startsWith("org.apache.flink.runtime.");
  }

  /**
   * A digest of a value's content that holds between JVMs. It leaves out fields at their default,
   * so that adding a field to a class does not change it.
   */
  public static long digest(@Nullable Object value) {
    return digest(value, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  /** Text to sort a value by that is the same in every run, even if it has no {@code toString}. */
  public static String sortText(@Nullable Object value) {
    return value == null ? "" : opaqueText(value) + digest(value);
  }

  /**
   * Where a copy differs from its original.
   *
   * @param withTransient whether transient fields count
   * @return the path to the first difference, such as {@code .values}, or null if there is none
   */
  public static @Nullable String difference(
      @Nullable Object original, @Nullable Object copy, boolean withTransient) {
    return difference(original, copy, withTransient, DEPTH);
  }

  /**
   * A copy in which every object is new, enum constants too. Two such copies are equal in content
   * and differ in each identity hash, as one value does in two JVMs.
   */
  public static @Nullable Object estrange(@Nullable Object value)
      throws ReflectiveOperationException {
    return estrange(value, DEPTH);
  }

  private static long digest(@Nullable Object value, Set<Object> path) {
    if (value == null
        || Boolean.FALSE.equals(value)
        || (value instanceof Number number && number.doubleValue() == 0)) {
      return 0;
    }
    if (path.size() == DEPTH || !path.add(value)) {
      return 1;
    }
    long digest = 0;
    List<?> parts = parts(value);
    if (value instanceof TtlValue<?> expiring) {
      digest = digest(expiring.getUserValue(), path);
    } else if (parts != null) {
      boolean ordered = !(value instanceof Set || value instanceof Map);
      for (Object part : parts) {
        digest = (ordered ? digest * 31 : digest) + mix(digest(part, path) + 1);
      }
    } else if (isOpaque(value)) {
      digest = mix(opaqueText(value).hashCode());
    } else {
      for (Field field : Reflect.fields(value.getClass())) {
        digest +=
            field.isSynthetic()
                ? 0
                : digest(Reflect.read(field, value), path) * (mix(field.getName().hashCode()) | 1);
      }
    }
    path.remove(value);
    return digest;
  }

  private static @Nullable String difference(
      @Nullable Object original, @Nullable Object copy, boolean withTransient, int depth) {
    if (original == null || copy == null || depth == 0) {
      return (original == null) == (copy == null) ? null : "";
    }
    if (original instanceof Set || original instanceof Map) {
      return requireNonNull(parts(original)).size()
              == Optional.ofNullable(parts(copy)).map(List::size).orElse(-1)
          ? null
          : "";
    }
    List<?> before = parts(original);
    List<?> after = parts(copy);
    if (before != null) {
      String found = after == null || after.size() != before.size() ? "" : null;
      for (int i = 0; found == null && after != null && i < before.size(); i++) {
        found = difference(before.get(i), after.get(i), withTransient, depth - 1);
      }
      return found;
    }
    if (isOpaque(original) || original instanceof CharSequence) {
      return FlinkJars.contain(original.getClass()) || opaqueText(original).equals(opaqueText(copy))
          ? null
          : "";
    }
    if (original.getClass() != copy.getClass()) {
      return "";
    }
    for (Field field : Reflect.fields(original.getClass())) {
      if (!field.isSynthetic() && (withTransient || !Modifier.isTransient(field.getModifiers()))) {
        String found =
            difference(
                Reflect.read(field, original), Reflect.read(field, copy), withTransient, depth - 1);
        if (found != null) {
          return "." + field.getName() + found;
        }
      }
    }
    return null;
  }

  private static @Nullable Object estrange(@Nullable Object value, int depth)
      throws ReflectiveOperationException {
    if (value == null || depth == 0) {
      return value;
    }
    Class<?> type = value.getClass();
    if (value instanceof Enum<?> constant) {
      return ObjectCopies.of(constant);
    }
    List<?> parts = parts(value);
    if (type.isArray()) {
      Object copy = Array.newInstance(type.getComponentType(), Array.getLength(value));
      for (int i = 0; i < Array.getLength(value); i++) {
        Array.set(copy, i, estrange(Array.get(value, i), depth - 1));
      }
      return copy;
    }
    if (parts != null) {
      List<@Nullable Object> copies = new ArrayList<>();
      for (Object part : parts) {
        copies.add(estrange(part, depth - 1));
      }
      return ObjectCopies.container(value, copies);
    }
    if (isOpaque(value)) {
      return value;
    }
    Map<Field, @Nullable Object> fields = new LinkedHashMap<>();
    for (Field field : Reflect.fields(type)) {
      fields.put(field, estrange(Reflect.read(field, value), depth - 1));
    }
    return ObjectCopies.object(type, fields);
  }

  private static @Nullable List<?> parts(Object value) {
    if (value instanceof Collection<?> collection) {
      return collection.stream().toList();
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
          .toList();
    }
    if (value instanceof Optional<?> optional) {
      return optional.stream().toList();
    }
    if (value instanceof Row row && row.getFieldNames(false) == null) {
      return IntStream.range(0, row.getArity()).mapToObj(row::getField).toList();
    }
    return value.getClass().isArray()
        ? IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList()
        : null;
  }

  private static boolean isOpaque(Object value) {
    return value instanceof Enum || isForeign(value.getClass());
  }

  // The default toString() ends in the hash, which says something only if it is not the identity's.
  private static String opaqueText(Object value) {
    String text = value instanceof Enum<?> constant ? constant.name() : value.toString();
    return text.endsWith("@" + Integer.toHexString(System.identityHashCode(value)))
        ? value.getClass().getName()
        : text;
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
