package io.github.flinkverify.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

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
 * @param finding as the worst of those tests has it
 * @param places worst first, or none where it is shown within its test
 */
record Fault(Report.Finding finding, List<Place> places) {

  private static final int LONGEST_MESSAGE = 2_000;
  private static final int PLACES_NAMED = 5;
  private static final String ADVICE = "Fix:";
  private static final List<String> CHECKS = Arrays.stream(Check.values()).map(Check::id).toList();

  // Counts of different checks do not compare.
  private static final Comparator<Report.Finding> WORST_FIRST =
      comparingInt((Report.Finding finding) -> finding.isError() ? 0 : 1)
          .thenComparingInt(finding ->
              CHECKS.contains(finding.check()) ? CHECKS.indexOf(finding.check()) : CHECKS.size())
          .thenComparing(Report.Finding::count, Comparator.reverseOrder());

  /** A test's own failure is a fault only if the test has no error to explain it. */
  static List<Fault> worstFirst(Report report) {
    List<Fault> met = new ArrayList<>();
    for (Place place : Place.all(report)) {
      Report.Test test = place.test();
      test.findings().forEach(finding -> met.add(new Fault(finding, List.of(place))));
      Report.Problem problem = test.problem();
      if (test.status() == Report.Status.FAILED && problem != null && test.errors().isEmpty()) {
        met.add(new Fault(asFinding(problem), List.of(place)));
      }
    }
    return met.stream()
        .sorted(comparing(Fault::finding, WORST_FIRST))
        .collect(groupingBy(fault -> fault.finding.identity(), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(Fault::merge)
        .toList();
  }

  private static Fault merge(List<Fault> alike) {
    Map<String, Place> places = new LinkedHashMap<>();
    alike.forEach(fault -> fault.places.forEach(place -> places.put(place.anchor(), place)));
    return new Fault(alike.getFirst().finding, List.copyOf(places.values()));
  }

  /** The text, cut to what an overview has room for. */
  static String brief(String text) {
    return Words.cut(text, LONGEST_MESSAGE);
  }

  private static Report.Finding asFinding(Report.Problem problem) {
    String message = problem.message().strip();
    return problem.unexpected() || message.isEmpty()
        ? new Report.Finding(
            "exception", "error", null, 1, problem.type() + ": " + message, null, null)
        : new Report.Finding("assertion", "error", null, 1, message, null, null);
  }

  String message() {
    return fitted(finding.message());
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
    return start == 0 || start >= end ? null : fitted(message.substring(start, end));
  }

  @Nullable String fix() {
    String message = finding.message();
    int fix = message.indexOf("\n" + ADVICE);
    return fix < 0 ? null : fitted(message.substring(fix + 1 + ADVICE.length()).strip());
  }

  List<Place> firstPlaces() {
    return places.subList(0, Math.min(PLACES_NAMED, places.size()));
  }

  int otherPlaces() {
    return places.size() - firstPlaces().size();
  }

  /** The text, whole in a test's own section and cut in an overview. */
  private String fitted(String text) {
    return places.isEmpty() ? text : brief(text);
  }
}
