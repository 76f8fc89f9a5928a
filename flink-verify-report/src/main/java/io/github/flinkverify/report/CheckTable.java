package io.github.flinkverify.report;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each check by outcome, counted in tests, with the reasons where it did not run. */
record CheckTable(List<Row> rows) {
  private static final int REASONS_SHOWN = 3;
  private static final int LONGEST_REASON = 200;

  static CheckTable of(Report report) {
    return new CheckTable(
        report.tests().isEmpty()
            ? List.of()
            : Standing.checks(report).stream().map(check -> Row.of(check, report)).toList());
  }

  List<Standing.Kind> kinds() {
    return List.of(Standing.Kind.values());
  }

  /** What the verdict does not vouch for, or null if each check ran wherever it applies. */
  @Nullable String caveat() {
    List<String> nowhere = new ArrayList<>();
    List<String> somewhere = new ArrayList<>();
    for (Row row : rows) {
      // Whatever the reason, a reader should know that no job was made to fail.
      if (row.hasGaps() || (row.check().equals(Check.RECOVERY.id()) && !row.ran())) {
        (row.ran() ? somewhere : nowhere).add(row.check());
      }
    }
    List<String> sentences = new ArrayList<>();
    if (!nowhere.isEmpty()) {
      sentences.add("Ran in no test: " + String.join(", ", nowhere) + ".");
    }
    if (!somewhere.isEmpty()) {
      sentences.add("Not run in full: " + String.join(", ", somewhere) + ".");
    }
    return sentences.isEmpty() ? null : String.join(" ", sentences);
  }

  /** One check, with its standing in each test. */
  record Row(String check, List<Standing> standings) {

    static Row of(String check, Report report) {
      return new Row(
          check,
          report.tests().stream().map(test -> Standing.of(check, test, report.depth())).toList());
    }

    List<Cell> cells() {
      List<Cell> cells = new ArrayList<>();
      for (Standing.Kind kind : Standing.Kind.values()) {
        cells.add(new Cell(kind, standings.stream().filter(it -> it.kind() == kind).count()));
      }
      return cells;
    }

    boolean hasGaps() {
      return standings.stream().anyMatch(it -> it.kind().isGap());
    }

    boolean ran() {
      return standings.stream()
          .map(Standing::kind)
          .anyMatch(kind -> kind != Standing.Kind.NOT_RUN && kind != Standing.Kind.INAPPLICABLE);
    }

    List<Reason> firstReasons() {
      return reasons().stream().limit(REASONS_SHOWN).toList();
    }

    List<Reason> otherReasons() {
      return reasons().stream().skip(REASONS_SHOWN).toList();
    }

    /** Commonest first. Why it does not apply is told only of a check that ran nowhere. */
    private List<Reason> reasons() {
      boolean ran = ran();
      return standings.stream()
          .filter(it -> it.kind().isGap() || !ran)
          .flatMap(it -> it.reasons().stream())
          .collect(groupingBy(reason -> reason, LinkedHashMap::new, counting()))
          .entrySet()
          .stream()
          .map(it -> new Reason(Words.cut(it.getKey(), LONGEST_REASON), it.getValue()))
          .sorted(comparingLong(Reason::tests).reversed())
          .toList();
    }
  }

  record Cell(Standing.Kind kind, long tests) {}

  record Reason(String text, long tests) {}
}
