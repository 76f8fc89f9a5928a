package io.github.flinkverify.spark.internal.query;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells from the names of a key's columns whether new keys will keep coming. */
final class KeyNames {
  private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])");
  private static final Set<String> FEW =
      Set.of(
          "region",
          "country",
          "city",
          "device",
          "sensor",
          "host",
          "shop",
          "store",
          "kind",
          "type",
          "category",
          "status",
          "level",
          "currency",
          "channel");
  private static final Set<String> ENDLESS =
      Set.of("id", "uuid", "guid", "token", "session", "window", "time", "timestamp", "ts");

  private KeyNames() {}

  /** Whether every column names one of a few places, devices or kinds. */
  static boolean areFew(List<String> columns) {
    return columns.stream().allMatch(column -> has(column, FEW));
  }

  /** Whether any column names an id or a time. */
  static boolean areEndless(List<String> columns) {
    return columns.stream().anyMatch(column -> has(column, ENDLESS) && !has(column, FEW));
  }

  private static boolean has(String column, Set<String> words) {
    return WORD_BREAK
        .splitAsStream(column)
        .map(word -> word.toLowerCase(Locale.ROOT))
        .anyMatch(words::contains);
  }
}
