package io.github.flinkverify.datastream.internal.replay.input;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the ids and counters among the leaves, and gives them fresh values of the same shape in
 * each round.
 */
final class Ids {
  private static final Pattern UUID_STEM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}+){4}");
  private static final Pattern HEX = Pattern.compile("\\p{XDigit}{8,}");

  // Over so many records, values that never repeat need no name.
  private static final int LONG_COLUMN = 50;
  private static final int SHORTEST_COLUMN = 3;
  private static final int LONG_NUMBER = 100;
  private static final double FEW_VALUES = 0.3;

  /** What the fields that hold a value, here or further down the job, say about it. */
  private final Map<String, Role> named = new HashMap<>();

  private final Map<String, String> names = new HashMap<>();

  /**
   * Learns from columns what their values are called, as from the records that a job makes of lines
   * of text.
   */
  void learn(List<Column> columns) {
    for (Column column : columns) {
      double variety = column.variety();
      for (Leaf leaf : column.leaves()) {
        if (leaf.form == Leaf.Form.WORD
            || (leaf.form == Leaf.Form.NUMBER && leaf.number >= LONG_NUMBER)) {
          Names.byName(leaf, variety)
              .ifPresent(role -> {
                named.merge(
                    leaf.original.toString(),
                    role,
                    (one, other) -> one.compareTo(other) < 0 ? one : other);
                names.putIfAbsent(leaf.original.toString(), leaf.place.name());
              });
        }
      }
    }
  }

  /** Marks the columns that hold no time. */
  void mark(List<Column> columns) {
    List<Column> free =
        columns.stream().filter(column -> column.first().role() == Role.FIXED).toList();
    markWords(free.stream().filter(column -> column.first().form == Leaf.Form.WORD).toList());
    IdentityHashMap<Column, Role> ids = new IdentityHashMap<>();
    for (Column column : free) {
      Role role = column.first().form == Leaf.Form.NUMBER ? ofNumbers(column) : Role.FIXED;
      if (role.isId()) {
        ids.put(column, role);
      } else if (role != Role.FIXED) {
        markCounter(column, role, free);
      }
    }
    // A column of the same name in another input must get the same fresh values, or nothing would
    // join.
    for (Column column : free) {
      ids.keySet().stream()
          .filter(id ->
              !ids.containsKey(column)
                  && column.first().form == Leaf.Form.NUMBER
                  && isSameId(id, column))
          .findFirst()
          .ifPresent(id -> ids.put(column, ids.get(id)));
    }
    List<Column> group = new ArrayList<>();
    for (Column column : ids.keySet().stream().sorted(comparingLong(Column::min)).toList()) {
      if (group.stream().allMatch(earlier -> earlier.max() < column.min())) {
        markTogether(group, ids);
      }
      group.add(column);
    }
    markTogether(group, ids);
  }

  /**
   * Gives columns whose ranges overlap the same fresh value for the same number, and empties the
   * list.
   */
  private static void markTogether(List<Column> group, IdentityHashMap<Column, Role> roles) {
    for (Column column : group) {
      long stride = Column.stride(group.stream().flatMapToLong(Column::numbers));
      // One input's "id" is what another calls by the name of its kind.
      Role role =
          group.stream()
              .filter(other ->
                  other.equals(column)
                      || (!other.records().get(0).equals(column.records().get(0))
                          && (isBare(other) || isBare(column))))
              .map(roles::get)
              .min(Comparator.naturalOrder())
              .orElseThrow();
      column.leaves().forEach(leaf -> leaf.moves(role, round -> round.number() * stride));
    }
    group.clear();
  }

  private static boolean isBare(Column column) {
    return column.first().place.name().equalsIgnoreCase("id");
  }

  /** What findings call a leaf. */
  String nameOf(Leaf leaf) {
    return leaf.place.name().isEmpty()
        ? names.getOrDefault(leaf.original.toString(), "")
        : leaf.place.name();
  }

  private static boolean isSameId(Column id, Column other) {
    Set<Long> values = id.numbers().boxed().collect(toSet());
    return other.first().place.name().equals(id.first().place.name())
        && other.numbers().anyMatch(values::contains)
        && (!id.first().place.name().isEmpty()
            || !other.records().get(0).equals(id.records().get(0)));
  }

  // The role goes by the value, so that it is fresh wherever it stands.
  private void markWords(List<Column> columns) {
    Map<String, Role> roles = new HashMap<>(named);
    Map<String, LongSummaryStatistics> ranges = new HashMap<>();
    // A table that lists each key once has no ids, if another input repeats those keys.
    Set<Object> repeated =
        columns.stream()
            .filter(column -> column.variety() <= FEW_VALUES)
            .flatMap(column -> column.leaves().stream())
            .map(leaf -> leaf.original)
            .collect(toSet());
    for (Column column : columns) {
      boolean distinct = column.isNearlyDistinct();
      for (Leaf leaf : column.leaves()) {
        ranges.computeIfAbsent(leaf.stem, stem -> new LongSummaryStatistics()).accept(leaf.number);
        Names.byStem(leaf)
            .or(() -> byShape(leaf, column, distinct && !repeated.contains(leaf.original)))
            .ifPresent(role -> roles.putIfAbsent(leaf.original.toString(), role));
      }
    }
    for (Column column : columns) {
      for (Leaf leaf : column.leaves()) {
        LongSummaryStatistics range = requireNonNull(ranges.get(leaf.stem));
        long stride = range.getMax() - range.getMin() + 1;
        leaf.moves(
            roles.getOrDefault(leaf.original.toString(), Role.FIXED),
            round -> round.number() * stride);
      }
    }
  }

  private static Optional<Role> byShape(Leaf leaf, Column column, boolean distinct) {
    if (UUID_STEM.matcher(leaf.stem).matches()) {
      return Optional.of(distinct ? Role.PASSING_ID : Role.LASTING_ID);
    }
    if (!leaf.stem.contains("#") || !distinct || column.size() < SHORTEST_COLUMN) {
      return Optional.empty();
    }
    if (column.size() >= LONG_COLUMN) {
      return Optional.of(Role.PASSING_ID);
    }
    boolean oneSeries = column.leaves().stream().allMatch(other -> other.stem.equals(leaf.stem));
    boolean longNumber = leaf.original.toString().length() - leaf.stem.length() >= 2;
    return !oneSeries && !HEX.matcher(leaf.original.toString()).matches()
        ? Optional.empty()
        : Optional.of(longNumber && leaf.place.name().isEmpty() ? Role.LASTING_ID : Role.LIKELY_ID);
  }

  private Role ofNumbers(Column column) {
    Leaf first = column.first();
    boolean distinct = column.isNearlyDistinct();
    Role role =
        Names.byName(first, column.variety())
            .orElse(first.place.name().isEmpty() ? named.get(first.original.toString()) : null);
    if (role != null) {
      return role;
    }
    boolean consecutive =
        first.place.name().isEmpty()
            && column.size() >= SHORTEST_COLUMN
            && column.min() >= LONG_NUMBER
            && column.max() - column.min() < column.size();
    if (distinct && (consecutive || (column.rises() && column.size() >= LONG_COLUMN))) {
      return Role.LIKELY_ID;
    }
    return column.rises() || Names.mayBeTime(first.place.name()) ? Role.RISING : Role.FIXED;
  }

  /** Each key may count for itself, and a job that waits for the next number must get it. */
  private static void markCounter(Column counter, Role role, List<Column> columns) {
    List<List<Leaf>> series = List.of(counter.leaves());
    if (counter.numbers().distinct().count() < counter.size()
        || counter.stride() > counter.size()) {
      series =
          columns.stream()
              .filter(key -> key.records().equals(counter.records()) && !key.equals(counter))
              .map(key ->
                  List.copyOf(
                      IntStream.range(0, key.size())
                          .boxed()
                          .collect(
                              groupingBy(
                                  i -> key.leaves().get(i).original,
                                  Collectors.mapping(counter.leaves()::get, Collectors.toList())))
                          .values()))
              .filter(groups ->
                  groups.size() > 1
                      && groups.size() < counter.size()
                      && groups.stream().allMatch(Ids::hasNoGap))
              .min(comparingInt(List::size))
              .orElse(series);
    }
    for (List<Leaf> leaves : series) {
      long stride = Column.stride(leaves.stream().mapToLong(leaf -> leaf.number));
      leaves.forEach(leaf -> leaf.moves(role, round -> round.number() * stride));
    }
  }

  private static boolean hasNoGap(List<Leaf> leaves) {
    LongSummaryStatistics numbers =
        leaves.stream().mapToLong(leaf -> leaf.number).distinct().summaryStatistics();
    return numbers.getMax() - numbers.getMin() + 1 == numbers.getCount();
  }
}
