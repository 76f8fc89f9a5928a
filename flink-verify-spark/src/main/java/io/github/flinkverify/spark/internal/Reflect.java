package io.github.flinkverify.spark.internal;

import io.github.flinkverify.engine.SetupException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import scala.Option;
import scala.collection.Iterator;

/**
 * Reaches Spark's members by name. A compiled call names the method's class and return type, and
 * for anything with a {@code Seq} or in the streaming runtime those differ between Spark versions.
 */
final class Reflect {

  private static final Map<Signature, List<Method>> METHODS = new ConcurrentHashMap<>();

  private Reflect() {}

  private record Signature(Class<?> owner, String name, int arity) {}

  static boolean has(Object target, String name, int arity) {
    return !overloads(target, name, arity).isEmpty();
  }

  static Object call(Object target, String name, Object... arguments) {
    try {
      return overloads(target, name, arguments.length).stream()
          .filter(method -> accepts(method, arguments))
          .findFirst()
          .orElseThrow(() -> unsupported(target, name))
          .invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(e.getCause());
    } catch (IllegalAccessException e) {
      throw unsupported(target, name);
    }
  }

  /** The elements of the Scala collection that a method returns. */
  static <T> List<T> list(Object target, String name, Class<T> type) {
    List<T> elements = new ArrayList<>();
    Iterator<?> each = ((scala.collection.Iterable<?>) call(target, name)).iterator();
    while (each.hasNext()) {
      elements.add(type.cast(each.next()));
    }
    return elements;
  }

  /** The value in the Scala option that a method returns. */
  static Optional<Object> option(Object target, String name) {
    Option<?> option = (Option<?>) call(target, name);
    return option.isDefined() ? Optional.of(option.get()) : Optional.empty();
  }

  static Object read(Object target, String name) {
    try {
      return field(target, name).get(target);
    } catch (IllegalAccessException e) {
      throw unsupported(target, name);
    }
  }

  static void write(Object target, String name, Object value) {
    try {
      field(target, name).set(target, value);
    } catch (IllegalAccessException e) {
      throw unsupported(target, name);
    }
  }

  // Scala prefixes a private field with its class's name when an inner class uses it.
  private static Field field(Object target, String name) {
    Field field =
        lineage(target.getClass())
            .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
            .filter(it -> it.getName().equals(name) || it.getName().endsWith("$$" + name))
            .findFirst()
            .orElseThrow(() -> unsupported(target, name));
    field.setAccessible(true);
    return field;
  }

  private static boolean accepts(Method method, Object[] arguments) {
    Class<?>[] types =
        MethodType.methodType(void.class, method.getParameterTypes()).wrap().parameterArray();
    return IntStream.range(0, types.length).allMatch(i -> types[i].isInstance(arguments[i]));
  }

  private static List<Method> overloads(Object target, String name, int arity) {
    return METHODS.computeIfAbsent(new Signature(target.getClass(), name, arity), Reflect::find);
  }

  private static List<Method> find(Signature wanted) {
    return Stream.concat(
            Arrays.stream(wanted.owner().getMethods()),
            Arrays.stream(wanted.owner().getDeclaredMethods()))
        .filter(it -> it.getName().equals(wanted.name()))
        .filter(it -> it.getParameterCount() == wanted.arity() && it.trySetAccessible())
        .toList();
  }

  private static Stream<Class<?>> lineage(Class<?> type) {
    return Stream.iterate(type, it -> it != null, Class::getSuperclass);
  }

  private static SetupException unsupported(Object target, String name) {
    return new SetupException(
        "This version of Spark is not supported: %s has no \"%s\"."
            .formatted(target.getClass().getName(), name));
  }
}
