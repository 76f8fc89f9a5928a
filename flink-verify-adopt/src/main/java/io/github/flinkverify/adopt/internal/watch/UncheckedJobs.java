package io.github.flinkverify.adopt.internal.watch;

import io.github.flinkverify.internal.runner.Checkers;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Omission;
import java.util.List;
import java.util.stream.Stream;

/** Why jobs of a test, or of the set-up around it, could not be observed. There may be none. */
public record UncheckedJobs(List<String> reasons, Settings settings) {
  /** The verdict of a test that ran other jobs too. */
  public Verdict addTo(Verdict verdict) {
    return withRequired(verdict)
        .withNotices(reasons.stream().map(reason -> "Unchecked: " + reason + ".").toList());
  }

  /** The verdict of a test that ran only such jobs. */
  Verdict alone() {
    Omission omission =
        new Omission(Omission.EVERY_CHECK, null, Omission.Cause.UNSUPPORTED, reasons.get(0));
    List<Outcome> outcomes =
        Checkers.all().stream().map(check -> Outcome.notRun(check.id(), omission)).toList();
    return addTo(Verdict.of(outcomes));
  }

  /** The verdict with an error for each required check, since none of them saw those jobs. */
  private Verdict withRequired(Verdict verdict) {
    if (reasons.isEmpty() || !verdict.errors().isEmpty()) {
      return verdict;
    }
    Stream<Finding> missed =
        settings.requiredChecks().stream()
            .sorted()
            .map(check ->
                new Finding(
                    check,
                    Severity.ERROR,
                    null,
                    1,
                    "This check is required, and a job went unchecked: "
                        + reasons.get(0)
                        + ".\nFix: run the job on the environment that getExecutionEnvironment() gives, or exclude the test."));
    return new Verdict(
        Stream.concat(missed, verdict.findings().stream()).toList(),
        verdict.allowed(),
        verdict.conditions(),
        verdict.notices(),
        verdict.jobs(),
        verdict.repeatWith());
  }
}
