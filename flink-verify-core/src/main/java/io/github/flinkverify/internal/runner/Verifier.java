package io.github.flinkverify.internal.runner;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.code.JobCode;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Omission;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reaches the verdict on a test whose first run has ended, running it again as its checks ask. */
public final class Verifier {
  private final Settings settings;
  private final FinishedRun observed;
  private final VerdictBuilder verdict;
  private final Reruns test;

  private Verifier(Settings settings, FinishedRun observed, VerdictBuilder verdict, Reruns test) {
    this.settings = settings;
    this.observed = observed;
    this.verdict = verdict;
    this.test = test;
  }

  /**
   * Concludes with reruns that the caller carries out, each within a time limit.
   *
   * @param accepted picks the errors that neither fail the test nor keep it from its conditions
   */
  public static Conclusion conclude(
      TestCase test,
      Settings settings,
      FinishedRun observed,
      BiFunction<RunRequest, Duration, FinishedRun> runner,
      Predicate<Finding> accepted) {
    Checkers.requireKnown(settings);
    JobCode code = new JobCode(test.testClass(), observed.observation());
    Supplier<VerdictBuilder> blank = () -> new VerdictBuilder(test, settings, code, accepted);
    VerdictBuilder verdict = blank.get();
    observed.observation().notices().forEach(verdict::note);
    if (observed.observation().jobs().isEmpty() && observed.observation().omissions().isEmpty()) {
      return new Conclusion(verdict.close(observed), observed.failure());
    }
    Verifier verifier =
        new Verifier(
            settings, observed, verdict, new Reruns(test, settings, observed, runner, verdict));
    Checkers.all().forEach(verifier::check);
    Checkers.all().stream().filter(verifier::isMade).forEach(verifier::addFromReruns);
    if (observed.passed() || verifier.explainFailure() || !verifier.isOurDoing()) {
      return new Conclusion(verdict.close(observed), observed.failure());
    }
    return verifier.excuse(blank.get());
  }

  private void check(Checker checker) {
    String id = checker.id();
    if (!isMade(checker)) {
      return;
    }
    if (settings.level(id) == Settings.Level.OFF) {
      verdict.add(
          id,
          Result.notRun(new Omission(id, null, Omission.Cause.INAPPLICABLE, "it is turned off")));
      return;
    }
    verdict.add(
        id,
        guarded(
            () -> checker.check(test), failure -> Result.notRun(Omission.ownFailure(id, failure))));
  }

  private void addFromReruns(Checker checker) {
    try {
      checker.afterReruns(test).forEach(verdict::add);
      checker.missedByReruns(test).forEach(verdict::miss);
    } catch (RuntimeException e) {
      verdict.add(checker.id(), Result.notRun(Omission.ownFailure(checker.id(), e)));
    }
  }

  // Storing baselines takes the checks of the observed run, and no condition but its own.
  private boolean isMade(Checker checker) {
    return (settings.storeBaselines() && checker instanceof ConditionChecker)
        ? checker.id().equals(Check.UPGRADE.id())
        : checker.depth().compareTo(settings.depth()) <= 0;
  }

  /**
   * Looks for the one circumstance without which the failed test passes, and says if one is known.
   */
  private boolean explainFailure() {
    if (Checkers.all().stream().anyMatch(it -> it.explainsFailure() && verdict.faulted(it.id()))) {
      return true;
    }
    // Each try of a test that hangs would take its whole time limit.
    if (observed.ending() == FinishedRun.Ending.TIMED_OUT) {
      return false;
    }
    for (Checker checker : Checkers.all()) {
      if (checker instanceof ConditionChecker condition
          && settings.level(checker.id()) != Settings.Level.OFF) {
        Optional<Finding> cause =
            guarded(() -> condition.explainFailure(test), failure -> Optional.empty());
        if (cause.isPresent()) {
          verdict.add(cause.get());
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the test passes when nothing watches its jobs, and fails again when something does. */
  private boolean isOurDoing() {
    if (observed.ending() == FinishedRun.Ending.JOB_DIED || verdict.hasErrors()) {
      return false;
    }
    FinishedRun unwatched = test.run(Condition.PLAIN.with(Condition.Change.UNWATCHED));
    if (!unwatched.passed() || unwatched.observation().applied(Omission.EVERY_CHECK).isEmpty()) {
      return false;
    }
    if (test.plain().passed()) {
      verdict.note(
          "It passes when it is simply run again, so its result depends on timing or on what ran before.");
      return false;
    }
    return true;
  }

  private Conclusion excuse(VerdictBuilder excused) {
    String reason = "the test fails only while flink-verify watches it";
    Checkers.all().stream()
        .filter(this::isMade)
        .forEach(checker ->
            excused.add(
                checker.id(),
                Result.notRun(
                    new Omission(checker.id(), null, Omission.Cause.OWN_FAILURE, reason))));
    excused.note(
        "Unchecked: "
            + reason
            + ", so its result is that of a run without. Watched, it fails with: "
            + observed.summary());
    return new Conclusion(
        excused.close(
            new FinishedRun(
                observed.observation(), null, FinishedRun.Ending.BY_THE_TEST, observed.took())),
        null);
  }

  private static <T> T guarded(Supplier<T> work, Function<Throwable, T> instead) {
    try {
      return work.get();
    } catch (SetupException e) {
      throw e;
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      return instead.apply(e);
    }
  }
}
