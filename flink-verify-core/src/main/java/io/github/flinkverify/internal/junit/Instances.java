package io.github.flinkverify.internal.junit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Makes test instances by reflection, since Jupiter makes them only for the tests it schedules. */
final class Instances {

  private Instances() {}

  static Object construct(ExtensionContext context, Class<?> type, @Nullable Object outer) {
    Constructor<?> constructor =
        Stream.of(type.getDeclaredConstructors())
            .filter(it -> !it.isSynthetic())
            .findFirst()
            .orElseThrow();
    return context.getExecutableInvoker().invoke(constructor, outer);
  }

  /** The instance's fields that can be set and hold a value. */
  static Map<Field, Object> fields(Object instance) {
    Map<Field, Object> values = new LinkedHashMap<>();
    for (Field field :
        ReflectionSupport.findFields(
            instance.getClass(), Instances::isCarried, HierarchyTraversalMode.TOP_DOWN)) {
      ReflectionSupport.tryToReadFieldValue(field, instance)
          .toOptional()
          .ifPresent(value -> values.put(field, value));
    }
    return values;
  }

  /** Sets a field that an extension had set, or that holds an extension which JUnit has started. */
  static void carryOver(Field field, Object instance, Object value) {
    try {
      field.setAccessible(true);
      if (field.get(instance) == null || field.getAnnotations().length > 0) {
        field.set(instance, value);
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(field + " cannot be set for another run of the test.", e);
    }
  }

  private static boolean isCarried(Field field) {
    return !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic();
  }
}
