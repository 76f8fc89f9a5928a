package io.github.flinkverify.benchmark;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The figures so far, as Markdown. Rows with the same header share a table. */
final class Tables {

  private final Map<String, List<String>> rows = new LinkedHashMap<>();

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  static String cell(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  /** Adds a row. The header's columns are separated by {@code |}. */
  void add(String header, String... cells) {
    rows.computeIfAbsent(header, _ -> new ArrayList<>()).add(String.join(" | ", cells));
  }

  void print(PrintStream out) {
    rows.forEach((header, table) -> {
      out.println();
      out.println("| " + header + " |");
      out.println("|" + header.replaceAll("[^|]+", "---") + "|");
      table.forEach(row -> out.println("| " + row + " |"));
    });
  }
}
