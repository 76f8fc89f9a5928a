package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of users' classes, by the names that their bytecode gives. */
public final class UserFields {
  private UserFields() {}

  /** A field's value at this moment. */
  public record Held(
      Class<?> declaredBy, String name, Class<?> type, boolean isFinal, @Nullable Object value) {}

  /** A static field that a class declares or inherits, or null if it cannot be read. */
  public static @Nullable Held ofClass(Class<?> type, String name) {
    for (Field field : type.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        return field.trySetAccessible() ? held(field, null) : null;
      }
    }
    return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .map(parent -> ofClass(parent, name))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** An object's fields, but for those of {@link Enum} itself. */
  public static List<Held> ofObject(Object value) {
    return Reflect.fields(value.getClass()).stream()
        .filter(field -> field.getDeclaringClass() != Enum.class)
        .map(field -> held(field, value))
        .toList();
  }

  private static Held held(Field field, @Nullable Object target) {
    return new Held(
        field.getDeclaringClass(),
        field.getName(),
        field.getType(),
        Modifier.isFinal(field.getModifiers()),
        Reflect.read(field, target));
  }
}
