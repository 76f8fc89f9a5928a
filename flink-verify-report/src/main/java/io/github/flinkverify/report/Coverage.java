package io.github.flinkverify.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How much of a run was checked. A test to which a check does not apply counts neither way. */
final class Coverage {
  private static final int LONGEST_REASON = 200;
  private static final String RECOVERY = Check.RECOVERY.id();

  private Coverage() {}

  /**
   * One line, such as "recovery ran in 73 of 132 tests (not in 38: ...)", or null if no check
   * applied. It names recovery and each check that left something out or, at a depth without
   * recovery, all of them.
   */
  static @Nullable String line(List<Report.Test> tests) {
    Map<String, List<List<Report.Condition>>> checks = new TreeMap<>();
    for (Report.Test test : tests) {
      test.conditions().stream()
          .filter(it -> it.ran() || it.isGap())
          .collect(groupingBy(Report.Condition::name))
          .forEach((check, own) -> checks.computeIfAbsent(check, _ -> new ArrayList<>()).add(own));
    }
    if (checks.isEmpty()) {
      return null;
    }
    Map<Tally, List<String>> alike = new LinkedHashMap<>();
    checks.keySet().stream()
        .sorted(comparing(RECOVERY::equals))
        .forEach(check -> {
          Tally tally = Tally.of(requireNonNull(checks.get(check)));
          if (check.equals(RECOVERY) || !checks.containsKey(RECOVERY) || tally.reason() != null) {
            alike.computeIfAbsent(tally, _ -> new ArrayList<>()).add(check);
          }
        });
    List<String> parts =
        alike.entrySet().stream()
            .sorted(
                comparing((Map.Entry<Tally, List<String>> it) -> !it.getValue().contains(RECOVERY))
                    .thenComparingLong(it -> it.getKey().ran() - it.getKey().tests()))
            .map(it -> String.join(", ", it.getValue()) + it.getKey().describe())
            .collect(toCollection(ArrayList::new));
    int others = checks.size() - alike.values().stream().mapToInt(List::size).sum();
    if (others > 0) {
      parts.add(
          Words.count(others, "other check")
              + " ran wherever "
              + (others == 1 ? "it applies" : "they apply"));
    }
    return "Checked: " + String.join("; ", parts) + ".";
  }

  /**
   * One check over all tests.
   *
   * @param reason the commonest among the tests where it did not run or, if there are none, among
   *     those where a part of it did not
   * @param sharing the tests that have this reason
   */
  private record Tally(long ran, long tests, @Nullable String reason, long sharing) {
    static Tally of(List<List<Report.Condition>> tests) {
      List<List<Report.Condition>> missed =
          tests.stream().filter(own -> own.stream().noneMatch(Report.Condition::ran)).toList();
      int ran = tests.size() - missed.size();
      return (missed.isEmpty() ? tests : missed)
          .stream()
              .flatMap(own ->
                  own.stream()
                      .filter(Report.Condition::isGap)
                      .map(gap -> Objects.toString(gap.reason(), "no reason is known"))
                      .distinct())
              .collect(groupingBy(reason -> reason, LinkedHashMap::new, counting()))
              .entrySet()
              .stream()
              .max(Map.Entry.comparingByValue())
              .map(commonest ->
                  new Tally(ran, tests.size(), commonest.getKey(), commonest.getValue()))
              .orElse(new Tally(ran, tests.size(), null, 0));
    }

    String describe() {
      String counts = " ran in " + Words.number(ran) + " of " + Words.count(tests, "test");
      return reason == null
          ? counts
          : "%s (%s in %s: %s)"
              .formatted(
                  counts,
                  ran < tests ? "not" : "only in part",
                  Words.number(sharing),
                  Words.cut(reason.replaceAll("\\s+", " "), LONGEST_REASON));
    }
  }
}
