package io.github.flinkverify.adopt.internal.suite;

import io.github.flinkverify.adopt.internal.accepted.AcceptedFindings;
import io.github.flinkverify.internal.runner.Verifier;
import io.github.flinkverify.internal.verdict.FindingsError;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.TestCase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;

/** How an observed test ends. */
record Conclusion(Verdict verdict, List<String> remarks, @Nullable Throwable failure) {

  /** Puts the test through its conditions, and weighs the findings against the accepted ones. */
  static Conclusion reach(
      TestCase test,
      Settings settings,
      FinishedRun observed,
      SoloRuns reruns,
      AcceptedFindings accepted) {
    Verdict verdict =
        Verifier.conclude(
                test,
                settings,
                observed,
                reruns::observed,
                error -> accepted.covers(test.id(), error))
            .verdict();
    Throwable failure = observed.failure();
    if (!verdict.errors().isEmpty()) {
      return new Conclusion(
          verdict,
          List.of(),
          failure == null ? new FindingsError(test.title(), verdict.errors()) : failure);
    }
    List<String> remarks = new ArrayList<>();
    if (failure != null && !verdict.allowed().isEmpty()) {
      // An accepted fault can break the assertions, which must still guard against other changes.
      failure = reruns.unobserved().failure();
      remarks.add(
          "An accepted finding fails it under observation, so its result is that of a run without.");
    }
    if (failure == null) {
      remarks.addAll(accepted.settle(test.id(), verdict));
    }
    return new Conclusion(verdict, remarks, failure);
  }

  Verdict verdictWith(List<String> notices) {
    return new Verdict(
        verdict.findings(),
        verdict.allowed(),
        verdict.conditions(),
        Stream.of(verdict.notices(), notices, remarks).flatMap(List::stream).toList(),
        verdict.jobs(),
        verdict.repeatWith());
  }

  TestExecutionResult result() {
    return failure == null ? TestExecutionResult.successful() : TestExecutionResult.failed(failure);
  }
}
