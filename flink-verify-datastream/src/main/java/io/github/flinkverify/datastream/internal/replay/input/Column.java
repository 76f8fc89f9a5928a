package io.github.flinkverify.datastream.internal.replay.input;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The leaves at one place in the records of one input, in the order of the records. */
record Column(List<Leaf> leaves, List<ParsedRecord> records) {
  static final double NEARLY_ALL = 0.7;

  /** The columns of some records, in the order of their first leaves. */
  static List<Column> of(List<ParsedRecord> records) {
    Map<String, Column> columns = new LinkedHashMap<>();
    for (ParsedRecord record : records) {
      for (Leaf leaf : record.leaves()) {
        Column column =
            columns.computeIfAbsent(
                leaf.place.path() + leaf.form,
                path -> new Column(new ArrayList<>(), new ArrayList<>()));
        column.leaves.add(leaf);
        column.records.add(record);
      }
    }
    return List.copyOf(columns.values());
  }

  Leaf first() {
    return leaves.get(0);
  }

  int size() {
    return leaves.size();
  }

  LongStream numbers() {
    return leaves.stream().mapToLong(leaf -> leaf.number);
  }

  long min() {
    return numbers().min().orElseThrow();
  }

  long max() {
    return numbers().max().orElseThrow();
  }

  /** How many different values it has for each record. */
  double variety() {
    return (double) leaves.stream().map(leaf -> leaf.original).distinct().count() / size();
  }

  boolean isNearlyDistinct() {
    return variety() >= NEARLY_ALL;
  }

  boolean rises() {
    return min() < max()
        && IntStream.range(1, size())
            .allMatch(i -> leaves.get(i - 1).number <= leaves.get(i).number);
  }

  /** The distance from its first number to the one that would follow its last. */
  long stride() {
    return stride(numbers());
  }

  static long stride(LongStream numbers) {
    long[] sorted = numbers.distinct().sorted().toArray();
    long step =
        IntStream.range(1, sorted.length).mapToLong(i -> sorted[i] - sorted[i - 1]).min().orElse(1);
    return sorted[sorted.length - 1] - sorted[0] + step;
  }
}
