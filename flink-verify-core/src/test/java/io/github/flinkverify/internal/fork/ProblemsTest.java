package io.github.flinkverify.internal.fork;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.FindingsError;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProblemsTest {
  @Test
  void findingsThatAVerdictTellsAreLeftOutOfTheTrace() {
    AssertionError own = new AssertionError("expected 3");
    own.addSuppressed(
        new FindingsError(
            "A.b",
            List.of(
                new Finding(Check.LATE_EVENTS, Severity.ERROR, "sum", 1, "One was\ndropped."))));
    assertThat(Problems.of(own, true).trace())
        .contains("expected 3")
        .doesNotContain("late-events", "dropped");
    assertThat(Problems.of(own, false).trace()).contains("late-events");
  }

  @Test
  void aHugeMessageIsCutButItsStackIsKept() {
    TestResult.Problem problem = Problems.of(new AssertionError("x".repeat(5_000_000)), false);
    assertThat(problem.trace().length()).isLessThan(300_000);
    assertThat(problem.trace().contains("ProblemsTest.java")).isTrue();
  }
}
