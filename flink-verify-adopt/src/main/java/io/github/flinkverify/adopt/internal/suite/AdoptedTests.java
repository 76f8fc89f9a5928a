package io.github.flinkverify.adopt.internal.suite;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.adopt.internal.harness.HarnessLog;
import io.github.flinkverify.adopt.internal.harness.HarnessLogs;
import io.github.flinkverify.adopt.internal.watch.RunningTests;
import io.github.flinkverify.adopt.internal.watch.UncheckedJobs;
import io.github.flinkverify.internal.accepted.AcceptedFindings;
import io.github.flinkverify.internal.junit.JupiterTest;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.runner.Conclusion;
import io.github.flinkverify.internal.runner.RepeatableTest;
import io.github.flinkverify.internal.runner.TestRuns;
import io.github.flinkverify.internal.runner.Verifier;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Operator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Runs an ordinary test and, if it executes a job or uses an operator harness, puts it through the
 * checks.
 */
record AdoptedTests(
    Settings settings, AcceptedFindings accepted, RunningTests running, HarnessLogs harnesses) {
  private static final Pattern PARAMETER_SET = Pattern.compile("\\[(.*)]");

  /** Runs the test that JUnit has just started on this thread, and throws what fails it. */
  void run(RepeatableTest repeatable) throws Throwable {
    String id = repeatable.uniqueId();
    try (TestRuns runs = new TestRuns(repeatable, timeout -> Verdicts.publishStuck(id, timeout))) {
      TestCase first = testCase(repeatable, 0);
      harnesses.expect(id);
      FinishedRun observed = runs.run(first.firstRun(settings), first.timeout(settings));
      List<HarnessLog> logs = harnesses.take(id);
      if (observed.observation().isEmpty() || TestRuns.isAborted(observed.failure())) {
        if (observed.failure() != null) {
          throw observed.failure();
        }
        if (!logs.isEmpty() && !settings.storeBaselines()) {
          TestCase test = testCase(repeatable, 1);
          HarnessChecks checks = new HarnessChecks(test, settings, id, logs);
          conclude(
              id, test, observed, runs, covered -> new Conclusion(checks.verdict(covered), null));
        }
        return;
      }

      TestCase test =
          testCase(
              repeatable,
              observed.observation().operators().stream()
                  .mapToInt(Operator::parallelism)
                  .max()
                  .orElse(1));
      WiderRuns wider =
          new WiderRuns(testCase(repeatable, settings.parallelism()), settings, observed, runs);
      conclude(
          id,
          test,
          observed,
          runs,
          covered -> {
            Conclusion own = Verifier.conclude(test, settings, observed, runs::run, covered);
            return new Conclusion(wider.addTo(own.verdict(), covered), own.failure());
          });
    }
  }

  private void conclude(
      String id,
      TestCase test,
      FinishedRun observed,
      TestRuns runs,
      Function<Predicate<Finding>, Conclusion> verify)
      throws Throwable {
    UncheckedJobs unchecked = running.unchecked(id);
    Conclusion conclusion =
        accepted.conclude(
            test,
            settings,
            observed,
            runs,
            verify.andThen(own -> new Conclusion(unchecked.addTo(own.verdict()), own.failure())));
    running.publish(id, conclusion.verdict());
    TestRuns.raise(test, observed, conclusion);
  }

  /** The test, as it runs at a parallelism. That is 0 until its jobs have shown their own. */
  private TestCase testCase(RepeatableTest repeatable, int parallelism) {
    TestIdentifier test = running.current();
    // JUnit 4 names an invocation in brackets.
    String invocation =
        repeatable instanceof JupiterTest
            ? TestCase.invocationIn(test.getUniqueId())
            : PARAMETER_SET
                .matcher(test.getDisplayName())
                .results()
                .map(match -> match.group(1))
                .collect(joining("."));
    return new TestCase(
        repeatable.testClass(),
        running.currentMethod(),
        invocation,
        parallelism,
        0,
        false,
        List.of(),
        Set.of());
  }
}
