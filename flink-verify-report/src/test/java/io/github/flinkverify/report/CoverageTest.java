package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.observation.Omission;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CoverageTest {
  private static final Outcome RECOVERED = Outcome.passed("recovery", "3 crashes");
  private static final Outcome ON_TIME = Outcome.passed("late-events", "2 operators");

  @Test
  void theLineGivesTheCommonestReasonAndLeavesOutWhatDoesNotApply() {
    Outcome legacy = notRun(Omission.unsupported(Check.RECOVERY, "its source cannot resume"));
    Outcome batch = notRun(Omission.inapplicable(Check.RECOVERY, "it is a batch job"));
    Outcome flaky = notRun(Omission.inconclusive(Check.RECOVERY, "it cannot run twice"));

    assertThat(
            line(
                test(RECOVERED, ON_TIME),
                test(flaky, ON_TIME),
                test(legacy),
                test(legacy),
                test(batch),
                test(batch),
                test(batch)))
        .contains(
            "Checked: recovery ran in 1 of 4 tests (not in 2: its source cannot resume); 1 other check ran wherever it applies.");
  }

  @Test
  void aPartThatWasLeftOutIsSaid() {
    Outcome part =
        notRun(Omission.unsupported(Check.RECOVERY, "too few slots").of("at a higher parallelism"));

    assertThat(line(test(part, RECOVERED), test(RECOVERED)))
        .contains("Checked: recovery ran in 2 of 2 tests (only in part in 1: too few slots).");
  }

  @Test
  void checksThatFaredAlikeAreNamedTogether() {
    assertThat(
            line(
                test(
                    notRun(Omission.inconclusive(Check.RECOVERY, "it failed")),
                    notRun(Omission.inconclusive(Check.STATE_BACKEND, "it failed")))))
        .contains("Checked: state-backend, recovery ran in 0 of 1 test (not in 1: it failed).");
  }

  @Test
  void aRunWithNoCheckHasNoLine() {
    assertThat(line(test(notRun(Omission.inapplicable(Check.UPGRADE, "no baseline"))))).isEmpty();
  }

  private static Outcome notRun(Omission omission) {
    return Outcome.notRun(omission.check(), omission);
  }

  private static TestResult test(Outcome... outcomes) {
    Verdict verdict =
        new Verdict(List.of(), List.of(), List.of(outcomes), List.of(), List.of(), Map.of());
    return new TestResult("shop.CartIT", "adds", null, TestResult.Status.PASSED, 1, null, verdict);
  }

  private static Optional<String> line(TestResult... tests) {
    return Runs.reports(List.of(tests)).coverage();
  }
}
