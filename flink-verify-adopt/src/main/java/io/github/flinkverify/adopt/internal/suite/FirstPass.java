package io.github.flinkverify.adopt.internal.suite;

import io.github.flinkverify.adopt.internal.accepted.AcceptedFindings;
import io.github.flinkverify.adopt.internal.watch.ObservedJobs;
import io.github.flinkverify.adopt.internal.watch.WatchedTest;
import io.github.flinkverify.internal.fork.Suite;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.runner.Checkers;
import io.github.flinkverify.internal.verdict.FindingsError;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Omission;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Observes the tests as they run in their usual order. One that ran a job gets its result once its
 * class has finished, since only then can the class be set up again for a rerun.
 */
final class FirstPass implements TestExecutionListener {

  private final Launcher launcher;
  private final Places places;
  private final Settings settings;
  private final AcceptedFindings accepted;
  private final Suite.Listener results;
  private final Watches watches = new Watches();
  private final Map<TestIdentifier, Queue<Runnable>> postponed = new ConcurrentHashMap<>();

  FirstPass(
      Launcher launcher,
      TestPlan plan,
      Settings settings,
      AcceptedFindings accepted,
      Suite.Listener results) {
    this.launcher = launcher;
    this.places = new Places(plan);
    this.settings = settings;
    this.accepted = accepted;
    this.results = results;
  }

  @Override
  public void executionSkipped(TestIdentifier place, String reason) {
    results.executionSkipped(place, reason);
  }

  @Override
  public void executionStarted(TestIdentifier place) {
    results.executionStarted(place);
    if (Places.isPipelineTest(place)) {
      watches.open(place, null);
    } else if (place.getParentId().isPresent()) {
      watches.open(
          place,
          thread -> {
            TestCase test = places.testCase(place, 0);
            return SoloRuns.active(place, thread, test.firstRun(settings), test.timeout(settings));
          });
    }
  }

  @Override
  public void executionFinished(TestIdentifier place, TestExecutionResult result) {
    if (place.getParentId().isEmpty()) {
      results.executionFinished(place, result);
      return;
    }
    TestIdentifier outermost = places.outermost(place);
    Queue<Runnable> later =
        postponed.computeIfAbsent(outermost, any -> new ConcurrentLinkedQueue<>());
    WatchedTest watch = watches.take(place);
    ObservedJobs jobs = watch.close();
    FinishedRun observed = jobs == null ? null : jobs.finish(result.getThrowable().orElse(null));
    if (jobs != null
        && observed != null
        && result.getStatus() != TestExecutionResult.Status.ABORTED) {
      results.executionPostponed(place);
      later.add(() -> conclude(place, jobs.parallelism(), observed, watch.escapes()));
    } else if (place.isTest() || place.getSource().orElse(null) instanceof MethodSource) {
      results.executionFinished(
          place,
          place.isTest() && !watch.escapes().isEmpty()
              ? publish(place, unchecked(watch.escapes()), watch.escapes(), result)
              : result);
    } else {
      later.add(() -> results.executionFinished(place, result));
    }
    if (place.equals(outermost)) {
      postponed.remove(outermost);
      later.forEach(Runnable::run);
    }
  }

  private void conclude(
      TestIdentifier place, int parallelism, FinishedRun observed, List<String> escapes) {
    results.executionStarted(place);
    TestExecutionResult result;
    try {
      Conclusion conclusion =
          Conclusion.reach(
              places.testCase(place, parallelism),
              settings,
              observed,
              new SoloRuns(launcher, place),
              accepted);
      result =
          publish(place, conclusion.verdictWith(notices(escapes)), escapes, conclusion.result());
    } catch (RuntimeException | Error e) {
      // JUnit only logs what a listener throws, and the test would vanish.
      result = TestExecutionResult.failed(e);
    }
    results.executionFinished(place, result);
  }

  private TestExecutionResult publish(
      TestIdentifier place, Verdict verdict, List<String> escapes, TestExecutionResult result) {
    boolean passed = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
    Verdict whole = passed ? UncheckedJobs.withRequired(verdict, escapes, settings) : verdict;
    Verdicts.publish(place.getUniqueId(), whole);
    return passed && !whole.errors().isEmpty()
        ? TestExecutionResult.failed(new FindingsError(place.getDisplayName(), whole.errors()))
        : result;
  }

  private static Verdict unchecked(List<String> escapes) {
    List<Outcome> outcomes =
        Checkers.all().stream()
            .map(Checker::id)
            .map(
                check ->
                    Outcome.notRun(
                        check,
                        new Omission(check, null, Omission.Cause.UNSUPPORTED, escapes.get(0))))
            .toList();
    return new Verdict(List.of(), List.of(), outcomes, notices(escapes), List.of(), Map.of());
  }

  private static List<String> notices(List<String> escapes) {
    return escapes.stream().map(reason -> "Unchecked: " + reason + ".").toList();
  }
}
