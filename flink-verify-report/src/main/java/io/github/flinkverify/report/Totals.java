package io.github.flinkverify.report;

import java.util.List;
import java.util.function.Predicate;

/**
 * The counts of a run, as Surefire gives them.
 *
 * @param failures the tests failed by an assertion or a finding
 * @param errors the tests failed by any other exception
 * @param problems what failed the run outside any test
 */
public record Totals(int tests, int failures, int errors, int skipped, List<String> problems) {

  static Totals of(List<Report.Test> tests, List<String> problems) {
    return new Totals(
        tests.size(),
        count(tests, test -> test.status() == Report.Status.FAILED && !test.threw()),
        count(tests, Report.Test::threw),
        count(tests, test -> test.status() == Report.Status.SKIPPED),
        problems);
  }

  /** Whether the run should fail the build. */
  public boolean failed() {
    return failures + errors > 0 || !problems.isEmpty();
  }

  /** The console's last line. */
  public String line() {
    return "Tests run: "
        + tests
        + ", Failures: "
        + failures
        + ", Errors: "
        + errors
        + ", Skipped: "
        + skipped;
  }

  private static int count(List<Report.Test> tests, Predicate<Report.Test> which) {
    return (int) tests.stream().filter(which).count();
  }
}
