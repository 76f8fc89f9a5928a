package io.github.flinkverify.internal.runner;

import io.github.flinkverify.internal.reflect.StaticFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes back what further runs of a test do to the fields that outlive them: those of instances
 * that other tests share, and the static ones of its class and of the classes within it.
 */
final class SharedFields {
  private static final List<SharedFields> OPEN = new ArrayList<>();

  private final Class<?> testClass;
  private final List<Object> owners;
  private final Set<Object> usedByOtherTests = Collections.newSetFromMap(new IdentityHashMap<>());
  private final FieldValues beforeFirstRun;
  private final Map<FieldValues.Place, Long> risingCounters = new HashMap<>();
  private @Nullable FieldValues kept;
  private int passes;

  SharedFields(Class<?> testClass, List<Object> instances) {
    this.testClass = testClass;
    owners = Stream.concat(instances.stream(), StaticFields.around(testClass).stream()).toList();
    synchronized (OPEN) {
      for (SharedFields other : OPEN) {
        usedByOtherTests.addAll(other.owners);
        other.usedByOtherTests.addAll(owners);
      }
      OPEN.add(this);
    }
    beforeFirstRun = new FieldValues(testClass, owners);
    counters(beforeFirstRun)
        .forEach(counter -> risingCounters.put(counter.place(), number(counter.held())));
  }

  /** A static field that holds no collection stays: it may hold what is started only once. */
  void beforeRerun() {
    if (kept == null) {
      kept = new FieldValues(testClass, owners);
    }
    putBack(beforeFirstRun, value -> value.kind() == FieldValues.Kind.DATA);
  }

  void afterRun(boolean passed) {
    if (passed && ++passes == 1) {
      // Later tests build on a run that passed, as they would without flink-verify.
      kept = null;
    }
    risingCounters
        .entrySet()
        .removeIf(counter -> number(counter.getKey().read().get()) <= counter.getValue());
    risingCounters.replaceAll((place, before) -> number(place.read().get()));
  }

  /**
   * A counter that rises in each run, and does no harm by it, makes names that must stay unique.
   */
  void close() {
    if (kept != null) {
      Map<FieldValues.Place, @Nullable Object> sequences = new HashMap<>();
      if (passes > 1) {
        risingCounters.keySet().forEach(place -> sequences.put(place, place.read().get()));
      }
      putBack(kept, value -> true);
      sequences.forEach((place, last) -> place.write().accept(last));
    }
    synchronized (OPEN) {
      OPEN.remove(this);
    }
  }

  private void putBack(FieldValues taken, Predicate<FieldValues.Value> wanted) {
    synchronized (OPEN) {
      for (FieldValues.Value value : taken.values()) {
        try {
          if (wanted.test(value) && !usedByOtherTests.contains(value.owner())) {
            value.putBack();
          }
        } catch (UnsupportedOperationException | ConcurrentModificationException e) {
          // It is a view of another collection, or belongs to a thread that is running.
        }
      }
    }
  }

  private static Stream<FieldValues.Value> counters(FieldValues taken) {
    return taken.values().stream().filter(value -> value.kind() == FieldValues.Kind.STATIC_COUNTER);
  }

  private static long number(@Nullable Object held) {
    return held instanceof Number number ? number.longValue() : Long.MIN_VALUE;
  }
}
