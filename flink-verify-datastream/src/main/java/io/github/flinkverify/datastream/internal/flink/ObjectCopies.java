package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Makes objects without their constructors' consent, which is the only way to a second enum
 * constant.
 */
final class ObjectCopies {

  private static final ClassValue<Constructor<?>> CANONICAL =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          try {
            Constructor<?> canonical =
                type.getDeclaredConstructor(
                    Reflect.fields(type).stream().map(Field::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical;
          } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
          }
        }
      };

  private ObjectCopies() {}

  @SuppressWarnings("GetClassOnEnum") // A constant with a body needs a twin of that very class.
  static Object of(Enum<?> constant) throws ReflectiveOperationException {
    Object twin = allocate(constant.getClass());
    for (Field field : Reflect.fields(constant.getClass())) {
      // From Java 21, an enum remembers its identity hash.
      if (field.getDeclaringClass() != Enum.class || !field.getName().equals("hash")) {
        Reflect.write(field, twin, Reflect.read(field, constant));
      }
    }
    if (!constant.name().equals(((Enum<?>) twin).name())) {
      throw new IllegalAccessException("the JVM lacks --add-opens java.base/java.lang=ALL-UNNAMED");
    }
    return twin;
  }

  static Object container(Object like, List<@Nullable Object> parts) {
    if (like instanceof Map) {
      Map<@Nullable Object, @Nullable Object> map = new HashMap<>();
      parts.forEach(
          entry -> map.put(((List<?>) requireNonNull(entry)).get(0), ((List<?>) entry).get(1)));
      return map;
    }
    if (like instanceof Optional) {
      return parts.stream().findFirst();
    }
    if (like instanceof Row row) {
      return Row.ofKind(row.getKind(), parts.toArray());
    }
    return like instanceof Set ? new HashSet<>(parts) : parts;
  }

  static Object object(Class<?> type, Map<Field, @Nullable Object> fields)
      throws ReflectiveOperationException {
    return object(type, List.copyOf(fields.keySet()), fields.values().toArray());
  }

  static Object object(Class<?> type, List<Field> fields, @Nullable Object[] values)
      throws ReflectiveOperationException {
    if (type.isRecord()) {
      return CANONICAL.get(type).newInstance(values);
    }
    Object copy = allocate(type);
    for (int i = 0; i < values.length; i++) {
      Reflect.write(fields.get(i), copy, values[i]);
    }
    return copy;
  }

  private static Object allocate(Class<?> type) throws ReflectiveOperationException {
    return Allocator.ALLOCATE.invoke(Allocator.UNSAFE, type);
  }

  private static final class Allocator {
    static final Object UNSAFE;
    static final Method ALLOCATE;

    static {
      try {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        UNSAFE = requireNonNull(Reflect.read(Reflect.staticField(unsafe, "theUnsafe"), null));
        ALLOCATE = unsafe.getMethod("allocateInstance", Class.class);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
