package io.github.flinkverify.datastream.internals;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.engine.SetupException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads, writes and calls members by name, whatever their access. */
public final class Reflect {

  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new LinkedHashMap<>();
          for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                fields.putIfAbsent(field.getName(), field);
              }
            }
          }
          return fields;
        }
      };

  private Reflect() {}

  /** A field's value, which must not be null. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public static <T> T get(Object target, String name) {
    return requireNonNull(Reflect.<T>read(field(target, name), target), name);
  }

  /** A field's value, or null if it is null or the class has no such field. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public static <T> @Nullable T find(@Nullable Object target, String name) {
    Field field = target == null ? null : FIELDS.get(target.getClass()).get(name);
    return target == null || field == null ? null : read(field, target);
  }

  /** Sets a field, even a final one. */
  public static void set(Object target, String name, @Nullable Object value) {
    write(field(target, name), target, value);
  }

  /** Calls the public method of that name that takes the arguments. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> T call(Object target, String name, Object... arguments) throws Exception {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name) && takes(method, arguments)) {
        method.setAccessible(true);
        try {
          return (T) method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
          throw e.getCause() instanceof Exception cause ? cause : e;
        }
      }
    }
    throw unsupported(target, name + "()");
  }

  /** Whether a class is or extends one with this simple name, in whichever package Flink has it. */
  public static boolean isA(@Nullable Class<?> type, String simpleName) {
    return type != null
        && (type.getName().endsWith("." + simpleName)
            || isA(type.getSuperclass(), simpleName)
            || Stream.of(type.getInterfaces()).anyMatch(it -> isA(it, simpleName)));
  }

  static Collection<Field> fields(Class<?> type) {
    return FIELDS.get(type).values();
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <T> @Nullable T read(Field field, Object target) {
    try {
      return (T) field.get(target);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  static void write(Field field, Object target, @Nullable Object value) {
    try {
      field.set(target, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean takes(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    return types.length == arguments.length
        && IntStream.range(0, types.length)
            .allMatch(i -> types[i].isPrimitive() || types[i].isInstance(arguments[i]));
  }

  private static Field field(Object target, String name) {
    Field field = FIELDS.get(target.getClass()).get(name);
    if (field == null) {
      throw unsupported(target, name);
    }
    return field;
  }

  private static SetupException unsupported(Object target, String member) {
    return new SetupException(
        "This build of Flink is not supported: "
            + target.getClass().getName()
            + " has no "
            + member
            + ".");
  }
}
