package io.github.flinkverify.report;

import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.stream.Stream;

/**
 * What came of one check in one test, over all its parts.
 *
 * @param reasons why it, or a part of it, was left out
 */
record Standing(String check, Kind kind, List<String> reasons) {

  /** The columns of the table of checks. */
  enum Kind {
    PASSED("Passed"),
    FAILED("Failed"),
    IN_PART("In part"),
    NOT_RUN("Not run"),
    INAPPLICABLE("Does not apply");

    private final String title;

    Kind(String title) {
      this.title = title;
    }

    String title() {
      return title;
    }

    String id() {
      return Words.id(this);
    }

    /** Whether something that the check is about went unchecked. */
    boolean isGap() {
      return this == IN_PART || this == NOT_RUN;
    }
  }

  /** The built-in checks, whether or not they ran, and then the user's own. */
  static List<String> checks(Report report) {
    return Stream.concat(
            Stream.of(Check.values()).map(Check::id),
            report.tests().stream()
                .flatMap(test -> test.conditions().stream())
                .map(Report.Condition::name))
        .distinct()
        .toList();
  }

  static Standing of(String check, Report.Test test, String depth) {
    List<Report.Condition> own =
        test.conditions().stream().filter(it -> it.name().equals(check)).toList();
    if (own.isEmpty()) {
      return absent(check, test, depth);
    }
    if (own.stream().anyMatch(Report.Condition::failed)) {
      return new Standing(check, Kind.FAILED, List.of());
    }
    List<String> gaps = reasons(own.stream().filter(Report.Condition::isGap));
    if (own.stream().anyMatch(Report.Condition::ran)) {
      return new Standing(check, gaps.isEmpty() ? Kind.PASSED : Kind.IN_PART, gaps);
    }
    return gaps.isEmpty()
        ? new Standing(check, Kind.INAPPLICABLE, reasons(own.stream()))
        : new Standing(check, Kind.NOT_RUN, gaps);
  }

  private static Standing absent(String check, Report.Test test, String depth) {
    if (!test.conditions().isEmpty()) {
      return new Standing(
          check, Kind.NOT_RUN, List.of("this run, at " + depth + " depth, left it out"));
    }
    return switch (test.status()) {
      case PASSED -> new Standing(check, Kind.NOT_RUN, List.of("no job of the test was seen"));
      case FAILED -> new Standing(check, Kind.NOT_RUN, List.of("the test failed before any check"));
      case SKIPPED -> new Standing(check, Kind.NOT_RUN, List.of("the test was skipped"));
    };
  }

  private static List<String> reasons(Stream<Report.Condition> conditions) {
    return conditions
        .map(it -> requireNonNullElse(it.reason(), "no reason is known"))
        .distinct()
        .toList();
  }
}
