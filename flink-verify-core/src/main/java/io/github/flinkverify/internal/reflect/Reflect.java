package io.github.flinkverify.internal.reflect;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.spi.SetupException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads, writes and calls an engine's members by name, whatever their access. */
public final class Reflect {

  private static final ClassValue<Members> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Members computeValue(Class<?> type) {
          return new Members(type);
        }
      };

  private static final ClassValue<Set<String>> ANCESTRY =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Set<String> names = new HashSet<>();
          names.add(type.getName().substring(type.getName().lastIndexOf('.') + 1));
          Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
              .forEach(parent -> names.addAll(get(parent)));
          return names;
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
    Field field = target == null ? null : MEMBERS.get(target.getClass()).fields.get(name);
    return target == null || field == null ? null : read(field, target);
  }

  /** Sets a field, even a final one. */
  public static void set(Object target, String name, @Nullable Object value) {
    write(field(target, name), target, value);
  }

  /** Whether an object has a method of that name, with so many parameters. */
  public static boolean has(Object target, String name, int parameters) {
    return MEMBERS.get(target.getClass()).methods(name).stream()
        .anyMatch(overload -> overload.parameters().size() == parameters);
  }

  /**
   * Calls the method of that name that takes the arguments.
   *
   * @throws IllegalStateException around a checked exception of the method's
   */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public static <T> T call(Object target, String name, Object... arguments) {
    for (Overload overload : MEMBERS.get(target.getClass()).methods(name)) {
      if (overload.takes(arguments)) {
        return invoke(overload.method(), target, arguments);
      }
    }
    throw unsupported(target.getClass(), name + "()");
  }

  /**
   * Calls a method that is accessible.
   *
   * @throws IllegalStateException around a checked exception of the method's
   */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> T invoke(
      Method method, @Nullable Object target, @Nullable Object... arguments) {
    try {
      return (T) method.invoke(target, arguments);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(e.getCause());
    }
  }

  /** Whether a class is or extends one with this simple name, in whichever package. */
  public static boolean isA(Class<?> type, String simpleName) {
    return ANCESTRY.get(type).contains(simpleName);
  }

  /** The instance fields that can be reached, the class's own first. */
  public static Collection<Field> fields(Class<?> type) {
    return MEMBERS.get(type).fields.values();
  }

  /** A static field that a class declares, made accessible. */
  public static Field staticField(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw unsupported(type, name);
    }
  }

  /** The value of a field that is accessible. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> @Nullable T read(Field field, @Nullable Object target) {
    try {
      return (T) field.get(target);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Sets a field that is accessible. */
  public static void write(Field field, @Nullable Object target, @Nullable Object value) {
    try {
      field.set(target, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  // Scala prefixes a private field with its class's name when an inner class uses it.
  private static Field field(Object target, String name) {
    Field exact = MEMBERS.get(target.getClass()).fields.get(name);
    return exact != null
        ? exact
        : fields(target.getClass()).stream()
            .filter(field -> field.getName().endsWith("$$" + name))
            .findFirst()
            .orElseThrow(() -> unsupported(target.getClass(), name));
  }

  private static SetupException unsupported(Class<?> type, String member) {
    return new SetupException(
        "This build of the engine is not supported: %s has no %s."
            .formatted(type.getName(), member));
  }

  private static final class Members {
    private final Class<?> type;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final Map<String, List<Overload>> methods = new ConcurrentHashMap<>();

    Members(Class<?> type) {
      this.type = type;
      for (Class<?> level = type; level != null; level = level.getSuperclass()) {
        for (Field field : level.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
            fields.putIfAbsent(field.getName(), field);
          }
        }
      }
    }

    List<Overload> methods(String name) {
      return methods.computeIfAbsent(
          name,
          any ->
              Stream.concat(
                      Stream.of(type.getMethods()),
                      Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                          .flatMap(level -> Stream.of(level.getDeclaredMethods())))
                  .filter(method -> method.getName().equals(name) && method.trySetAccessible())
                  .map(Overload::of)
                  .toList());
    }
  }

  /** A method, and the types of its parameters with primitives boxed. */
  private record Overload(Method method, List<Class<?>> parameters) {
    static Overload of(Method method) {
      return new Overload(
          method,
          MethodType.methodType(void.class, method.getParameterTypes()).wrap().parameterList());
    }

    boolean takes(Object[] arguments) {
      boolean takes = parameters.size() == arguments.length;
      for (int i = 0; takes && i < arguments.length; i++) {
        takes = parameters.get(i).isInstance(arguments[i]);
      }
      return takes;
    }
  }
}
