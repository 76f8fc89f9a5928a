package io.github.flinkverify.adopt.internal.suite;

import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.Severity;
import java.util.List;
import java.util.stream.Stream;

/** A test that ran a job which could not be observed. */
final class UncheckedJobs {
  private UncheckedJobs() {}

  /** The verdict with an error for each required check, since none of them saw that job. */
  static Verdict withRequired(Verdict verdict, List<String> reasons, Settings settings) {
    if (reasons.isEmpty() || !verdict.errors().isEmpty()) {
      return verdict;
    }
    Stream<Finding> missed =
        settings.requiredChecks().stream()
            .sorted()
            .map(
                check ->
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
