package io.github.flinkverify.internal.runner;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What some fields hold at one moment, down through collections and the project's own objects. */
final class FieldValues {
  private static final int LARGEST_COLLECTION = 1_000_000;

  private final Class<?> testClass;
  private final Deque<Object> unread = new ArrayDeque<>();
  private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Value> values = new ArrayList<>();

  /** What a value is, which decides when it is put back. */
  enum Kind {
    /** A field of a test instance, or the contents of a collection. */
    DATA,
    /** A whole number that a static field holds. */
    STATIC_COUNTER,
    /** Anything else that a static field holds. */
    STATIC_OTHER
  }

  /**
   * One place and what it held.
   *
   * @param owner the test instance or static field through which it was reached
   */
  record Value(Object owner, Kind kind, Place place, @Nullable Object held) {
    void putBack() {
      if (!isSame(held, place.read().get())) {
        place.write().accept(held);
      }
    }
  }

  /** A field, an atomic variable, or the contents of a collection as an array. */
  record Place(Supplier<@Nullable Object> read, Consumer<@Nullable Object> write) {}

  private record Contents(List<?> items) {}

  /** Takes the values of test instances and of static fields. */
  FieldValues(Class<?> testClass, List<Object> owners) {
    this.testClass = testClass;
    for (Object owner : owners) {
      if (owner instanceof Field field) {
        addField(owner, field, null);
      } else {
        unread.add(owner);
      }
      while (!unread.isEmpty()) {
        addFieldsOf(owner, unread.pop());
      }
    }
  }

  List<Value> values() {
    return values;
  }

  private void addFieldsOf(Object owner, Object target) {
    if (visited.add(target)) {
      Reflect.fields(target.getClass()).stream()
          .filter(field -> !field.isSynthetic())
          .forEach(field -> addField(owner, field, target));
    }
  }

  private void addField(Object owner, Field field, @Nullable Object target) {
    try {
      addValueOf(owner, field, target);
    } catch (ConcurrentModificationException e) {
      // It is a stale view, or belongs to a thread that is running and not to the test.
    }
  }

  private void addValueOf(Object owner, Field field, @Nullable Object target) {
    Object held = Reflect.read(field, target);
    if (!Modifier.isFinal(field.getModifiers())) {
      addVariable(
          owner,
          () -> Reflect.read(field, target),
          value -> {
            // What was replaced may have been closed, and what replaced it must still be.
            if (!(Reflect.read(field, target) instanceof AutoCloseable)) {
              Reflect.write(field, target, value);
            }
          });
    }
    if (held != null && isOfTheProject(held.getClass())) {
      unread.add(held);
    } else {
      addContents(owner, held);
    }
  }

  private void addVariable(
      Object owner, Supplier<@Nullable Object> read, Consumer<@Nullable Object> write) {
    Object held = read.get();
    Kind kind =
        !(owner instanceof Field) || isCollection(held)
            ? Kind.DATA
            : held instanceof Integer || held instanceof Long
                ? Kind.STATIC_COUNTER
                : Kind.STATIC_OTHER;
    values.add(new Value(owner, kind, new Place(read, write), held));
  }

  @SuppressWarnings("unchecked") // Each gets back only what it held.
  private void addContents(Object owner, @Nullable Object held) {
    if (held instanceof AtomicInteger number) {
      addVariable(owner, number::get, value -> number.set((Integer) requireNonNull(value)));
    } else if (held instanceof AtomicLong number) {
      addVariable(owner, number::get, value -> number.set((Long) requireNonNull(value)));
    } else if (held instanceof AtomicBoolean flag) {
      addVariable(owner, flag::get, value -> flag.set((Boolean) requireNonNull(value)));
    } else if (held instanceof AtomicReference<?> reference && visited.add(held)) {
      addVariable(owner, reference::get, ((AtomicReference<@Nullable Object>) reference)::set);
      addContents(owner, reference.get());
    } else if (held instanceof Collection<?> collection
        && isCollection(held)
        && visited.add(held)) {
      addCollection(
          owner,
          () -> Arrays.asList(collection.toArray()),
          items -> {
            collection.clear();
            ((Collection<Object>) collection).addAll(items);
          });
    } else if (held instanceof Map<?, ?> map && isCollection(held) && visited.add(held)) {
      addCollection(
          owner,
          () -> keysAndValues(map),
          items -> {
            map.clear();
            for (int i = 0; i < items.size(); i += 2) {
              ((Map<Object, Object>) map).put(items.get(i), items.get(i + 1));
            }
          });
    }
  }

  private void addCollection(Object owner, Supplier<List<?>> read, Consumer<List<?>> write) {
    List<?> items = read.get();
    Place place =
        new Place(
            () -> new Contents(read.get()),
            value -> write.accept(((Contents) requireNonNull(value)).items()));
    values.add(new Value(owner, Kind.DATA, place, new Contents(items)));
    items.forEach(item -> addContents(owner, item));
  }

  // A library's collection, or a mock of one, may stand for a service or count its calls.
  private static boolean isCollection(@Nullable Object held) {
    return held != null
        && held.getClass().getClassLoader() == null
        && (held instanceof Map<?, ?> map
            ? map.size() <= LARGEST_COLLECTION
            : held instanceof Collection<?> collection && collection.size() <= LARGEST_COLLECTION);
  }

  private boolean isOfTheProject(Class<?> type) {
    return !type.isEnum()
        && !type.isHidden()
        && Objects.equals(type.getProtectionDomain(), testClass.getProtectionDomain());
  }

  private static List<?> keysAndValues(Map<?, ?> map) {
    List<@Nullable Object> items = new ArrayList<>();
    map.forEach((key, value) -> Collections.addAll(items, key, value));
    return items;
  }

  // By identity, so that no code of the test's runs.
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(@Nullable Object one, @Nullable Object other) {
    if (one instanceof Contents first && other instanceof Contents second) {
      return first.items().size() == second.items().size()
          && IntStream.range(0, first.items().size())
              .allMatch(i -> first.items().get(i) == second.items().get(i));
    }
    return one == other;
  }
}
