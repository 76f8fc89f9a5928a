package io.github.flinkverify.report;

import static java.util.Comparator.comparingInt;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something to fix, with every test that met it: a finding, or a test's own failure dressed as one.
 *
 * @param places in the report's order
 */
record Fault(Report.Finding finding, List<Place> places) {

  private static final int LONGEST_MESSAGE = 2_000;
  private static final int PLACES_NAMED = 5;
  private static final String ADVICE = "Fix:";
  private static final List<String> CHECKS = Arrays.stream(Check.values()).map(Check::id).toList();

  // Counts of different checks do not compare. A finding goes before the failure that it explains.
  private static final Comparator<Report.Finding> WORST_FIRST =
      comparingInt((Report.Finding finding) -> finding.isError() ? 0 : 1)
          .thenComparingInt(
              finding ->
                  CHECKS.contains(finding.check())
                      ? CHECKS.indexOf(finding.check())
                      : CHECKS.size())
          .thenComparing(Report.Finding::count, Comparator.reverseOrder());

  static List<Fault> worstFirst(Report report) {
    Map<Report.Finding, List<Place>> found = new LinkedHashMap<>();
    int position = 0;
    for (Report.Test test : report.tests()) {
      Place place = new Place(anchor(position++), test);
      List<Report.Finding> findings = new ArrayList<>(test.findings());
      Report.Problem problem = test.problem();
      if (test.status() == Report.Status.FAILED && problem != null) {
        findings.add(asFinding(problem));
      }
      findings.forEach(it -> found.computeIfAbsent(it, absent -> new ArrayList<>()).add(place));
    }
    return found.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(WORST_FIRST))
        .map(entry -> new Fault(entry.getKey(), entry.getValue()))
        .toList();
  }

  /** The id, in the page, of the test at a position in the report. */
  static String anchor(int position) {
    return "test-" + position;
  }

  /** The text, cut to what an overview has room for. */
  static String brief(String text) {
    return Words.cut(text, LONGEST_MESSAGE);
  }

  private static Report.Finding asFinding(Report.Problem problem) {
    String message = problem.message().strip();
    return problem.unexpected() || message.isEmpty()
        ? new Report.Finding("exception", "error", null, 1, problem.type() + ": " + message, null)
        : new Report.Finding("assertion", "error", null, 1, message, null);
  }

  String message() {
    return brief(finding.message());
  }

  /** The first line of the message. */
  String lead() {
    return message().lines().findFirst().orElse("");
  }

  /** The lines between the first and the fix. */
  @Nullable String evidence() {
    String message = finding.message();
    int start = message.indexOf('\n') + 1;
    int fix = message.indexOf("\n" + ADVICE);
    int end = fix < 0 ? message.length() : fix;
    return start == 0 || start >= end ? null : brief(message.substring(start, end));
  }

  @Nullable String fix() {
    String message = finding.message();
    int fix = message.indexOf("\n" + ADVICE);
    return fix < 0 ? null : brief(message.substring(fix + 1 + ADVICE.length()).strip());
  }

  List<Place> firstPlaces() {
    return places.subList(0, Math.min(PLACES_NAMED, places.size()));
  }

  int otherPlaces() {
    return places.size() - firstPlaces().size();
  }

  record Place(String anchor, Report.Test test) {}
}
