package io.github.flinkverify.datastream.internal.replay.input;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the leaves that hold a time, and has them move with each round. */
final class Times {
  private static final double[] MILLIS_PER_UNIT = {1_000, 1, 1e-3, 1e-6};
  // As epoch milliseconds, 2001 to 2100.
  private static final double EARLIEST = 1e12;
  private static final double LATEST = 4.1e12;
  private static final double WIDEST = 400.0 * Text.DAY;

  private Times() {}

  /**
   * Marks the columns of times, and returns each record's time as its best column has it, or null.
   */
  static List<@Nullable Long> mark(List<ParsedRecord> records, List<Column> columns) {
    IdentityHashMap<ParsedRecord, Long> times = new IdentityHashMap<>();
    records.stream()
        .filter(it -> it.eventTime() != null)
        .forEach(it -> times.put(it, it.eventTime()));
    IdentityHashMap<Column, Double> units = new IdentityHashMap<>();
    columns.forEach(column -> unit(column).ifPresent(unit -> units.put(column, unit)));
    Set<ParsedRecord> explained = Collections.newSetFromMap(new IdentityHashMap<>());
    units.keySet().forEach(column -> explained.addAll(column.records()));
    for (Column column : columns) {
      if (!explained.contains(column.records().get(0))) {
        slope(column).ifPresent(unit -> units.put(column, unit));
      }
    }
    // Without event time, a column that rises is more likely the record's own time than a date of
    // birth is.
    List<Column> best =
        columns.stream()
            .filter(units::containsKey)
            .sorted(
                comparing((Column it) -> it.first().stem.equals(Text.DATE_ONLY))
                    .thenComparing(it -> !it.rises()))
            .toList();
    for (Column column : best) {
      double unit = requireNonNull(units.get(column));
      for (int i = 0; i < column.size(); i++) {
        Leaf leaf = column.leaves().get(i);
        long time =
            times.computeIfAbsent(column.records().get(i), any -> Math.round(leaf.number * unit));
        // A date turns when the time of its record passes midnight.
        long intoDay = leaf.stem.equals(Text.DATE_ONLY) ? Math.floorMod(time, Text.DAY) : 0;
        leaf.moves(
            Role.TIME,
            round ->
                intoDay
                    + (unit < 1
                        ? round.shiftMillis() * Math.round(1 / unit)
                        : (long) (round.shiftMillis() / unit)));
      }
    }
    List<@Nullable Long> inOrder = new ArrayList<>();
    records.forEach(record -> inOrder.add(times.get(record)));
    return inOrder;
  }

  /** The milliseconds in one unit of a column, if it holds times. */
  private static OptionalDouble unit(Column column) {
    Leaf first = column.first();
    if (first.form != Leaf.Form.NUMBER) {
      return first.form == Leaf.Form.TIME ? OptionalDouble.of(1) : OptionalDouble.empty();
    }
    boolean named = Names.byName(first, 1).isPresent();
    for (double unit : MILLIS_PER_UNIT) {
      boolean epoch =
          !named
              && column.min() * unit >= EARLIEST
              && column.max() * unit < LATEST
              && (column.max() - column.min()) * unit < WIDEST;
      if (epoch || (isEventTime(column, unit) && (unit == 1 || !hasEventTimeItself(column)))) {
        return OptionalDouble.of(unit);
      }
    }
    return first.original instanceof Long
            && Names.isInstant(first.place.name())
            && column.rises()
            && column.records().get(0).eventTime() == null
        ? OptionalDouble.of(1)
        : OptionalDouble.empty();
  }

  private static boolean isEventTime(Column column, double unit) {
    List<Integer> stamped = stamped(column);
    return !stamped.isEmpty()
        && (column.max() != 0
            || Names.mayBeTime(column.first().place.name())
            || (unit == 1 && column.first().original instanceof Long))
        && stamped.stream()
            .allMatch(i -> (long) (column.leaves().get(i).number * unit) == time(column, i));
  }

  // In Event(i, i * 1000), the first is an id that merely keeps step with the time.
  private static boolean hasEventTimeItself(Column column) {
    return stamped(column).stream()
        .allMatch(i ->
            column.records().get(i).leaves().stream()
                .anyMatch(leaf -> leaf.number == time(column, i)));
  }

  /**
   * The milliseconds in one unit of a column from which event time is worked out, as in {@code
   * START + minute * 60_000}.
   */
  private static OptionalDouble slope(Column column) {
    List<Integer> stamped = column.first().form == Leaf.Form.NUMBER ? stamped(column) : List.of();
    Set<Double> slopes = new HashSet<>();
    for (int i : stamped) {
      long run = column.leaves().get(i).number - column.leaves().get(stamped.get(0)).number;
      long rise = time(column, i) - time(column, stamped.get(0));
      if (run != 0 || rise != 0) {
        slopes.add((double) rise / run);
      }
    }
    return slopes.size() == 1
        ? slopes.stream()
            .mapToDouble(it -> it)
            .filter(it -> it >= 1 && it == Math.rint(it) && Double.isFinite(it))
            .findFirst()
        : OptionalDouble.empty();
  }

  private static List<Integer> stamped(Column column) {
    return IntStream.range(0, column.size())
        .filter(i -> column.records().get(i).eventTime() != null)
        .boxed()
        .toList();
  }

  private static long time(Column column, int index) {
    return requireNonNull(column.records().get(index).eventTime());
  }
}
