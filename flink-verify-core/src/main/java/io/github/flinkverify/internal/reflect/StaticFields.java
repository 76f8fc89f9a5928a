package io.github.flinkverify.internal.reflect;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The static fields in which a test class keeps its data. */
public final class StaticFields {
  // One object for each field, whichever test class leads to it.
  private static final ClassValue<List<Field>> DECLARED =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          try {
            return Stream.of(type.getDeclaredFields())
                .filter(field -> Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
                .filter(Field::trySetAccessible)
                .toList();
          } catch (LinkageError e) {
            // A test may well run without a library that one of its helpers names.
            return List.of();
          }
        }
      };

  private StaticFields() {}

  /** Those of a class, of the classes around it, of their superclasses and of their members. */
  public static List<Field> around(Class<?> testClass) {
    Set<Field> fields = new LinkedHashSet<>();
    for (Class<?> outer = testClass; outer != null; outer = outer.getEnclosingClass()) {
      for (Class<?> type = outer;
          type != null && isBeside(type, testClass);
          type = type.getSuperclass()) {
        if (isInitialized(type)) {
          fields.addAll(DECLARED.get(type));
        }
        for (Class<?> member : type.getDeclaredClasses()) {
          // Reading a field initializes its class, which must not start a lazy holder's service.
          if (DECLARED.get(member).stream().anyMatch(StaticFields::collects)
              && isInitialized(member)) {
            fields.addAll(DECLARED.get(member));
          }
        }
      }
    }
    return List.copyOf(fields);
  }

  private static boolean isBeside(Class<?> type, Class<?> testClass) {
    return type.getClassLoader() != null
        && Objects.equals(type.getProtectionDomain(), testClass.getProtectionDomain());
  }

  private static boolean collects(Field field) {
    Class<?> type = field.getType();
    return Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)
        || Objects.equals(type.getPackage(), AtomicLong.class.getPackage())
        || (type.isPrimitive() && !Modifier.isFinal(field.getModifiers()));
  }

  private static boolean isInitialized(Class<?> type) {
    try {
      Class.forName(type.getName(), true, type.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError e) {
      // The test fails on this itself, if it uses the class.
      return false;
    }
  }
}
