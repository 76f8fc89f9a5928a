package io.github.flinkverify.internal.check;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.observation.Observation;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The checks that need no more than one run. */
public final class Checks {

  private Checks() {}

  /** The checks that are made of the observed run at a depth, each with what it found. */
  public static Map<Check, List<Finding>> of(
      Observation run, Depth depth, Set<String> boundedKeys) {
    Map<Check, List<Finding>> found = new EnumMap<>(Check.class);
    found.put(Check.LATE_EVENTS, LateEvents.in(run));
    found.put(Check.STATE_GROWTH, StateGrowth.in(run, boundedKeys));
    if (depth != Depth.QUICK) {
      found.put(Check.STALLED_WATERMARK, StalledWatermark.in(run));
      found.put(Check.UNSTABLE_KEY, UnstableKey.in(run));
      found.put(Check.SERIALIZATION, Serialization.in(run));
    }
    return found;
  }

  /** Keeps the first item for each key, in order. */
  static <T> Collection<T> firstOfEach(Stream<T> items, Function<T, Object> key) {
    Map<Object, T> first = new LinkedHashMap<>();
    items.forEachOrdered(item -> first.putIfAbsent(key.apply(item), item));
    return first.values();
  }
}
