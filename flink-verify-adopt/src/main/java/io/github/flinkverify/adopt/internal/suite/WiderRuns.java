package io.github.flinkverify.adopt.internal.suite;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.Check;
import io.github.flinkverify.adopt.internal.watch.DefaultParallelism;
import io.github.flinkverify.internal.check.blame.OutputChange;
import io.github.flinkverify.internal.runner.Checkers;
import io.github.flinkverify.internal.runner.TestRuns;
import io.github.flinkverify.internal.runner.Verifier;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Takes a test that passes on a cluster of one slot through {@code parallelism} and {@code
 * recovery} at the parallelism of the settings. Its own result stays that of its first run.
 */
final class WiderRuns {
  private static final String PARALLELISM = Check.PARALLELISM.id();

  private final TestCase test;
  private final Settings settings;
  private final FinishedRun first;
  private final TestRuns runs;
  private boolean failedOnSameRecords;

  /** For a test that is declared at the parallelism to try. */
  WiderRuns(TestCase test, Settings settings, FinishedRun first, TestRuns runs) {
    this.test = test;
    this.settings = settings;
    this.first = first;
    this.runs = runs;
  }

  /** The verdict of its runs at parallelism 1, with what more slots show. */
  Verdict addTo(Verdict narrow, Predicate<Finding> accepted) {
    if (!isWorthIt(narrow)) {
      return narrow;
    }
    Settings some =
        SomeChecks.of(
            settings,
            Map.of(
                Check.PARALLELISM,
                Settings.Level.ERROR,
                Check.RECOVERY,
                narrow.conditions().stream()
                        .anyMatch(
                            it -> it.status() == Outcome.Status.FAILED && isCondition(it.check()))
                    ? Settings.Level.OFF
                    : Settings.Level.ERROR));
    FinishedRun observed = run(test.firstRun(some), test.rerunTimeout(settings, first.took()));
    String at = " at parallelism " + test.parallelism();
    if (observed.observation().jobs().isEmpty()) {
      return without(
          narrow,
          observed.passed()
              ? "the test runs no job when it is run again"
              : "the job cannot start" + at);
    }
    Verdict wide = Verifier.conclude(test, some, observed, this::run, accepted).verdict();
    boolean blames =
        has(wide, PARALLELISM, Outcome.Status.FAILED)
            || has(wide, Check.RECOVERY.id(), Outcome.Status.FAILED);
    if (failedOnSameRecords && (blames || !observed.passed())) {
      // A test that was written for one slot may well expect one order, or collect without a lock.
      return without(
          narrow,
          "the same records reach the sinks"
              + at
              + ", and the test fails all the same, as when it expects one order");
    }
    if (!observed.passed() && !blames) {
      return without(
          narrow, "the test failed" + at + ", but not in a way that could be put down to that");
    }
    return merge(
        wide.errors().stream().anyMatch(it -> it.check().equals(PARALLELISM))
            ? withoutConditions(narrow)
            : narrow,
        wide);
  }

  // This check comes before the other conditions, so their errors are no reason to stop.
  private boolean isWorthIt(Verdict narrow) {
    return first.passed()
        && first.observation().omissions().contains(DefaultParallelism.ONE_SLOT)
        && test.parallelism() > 1
        && settings.depth() != Depth.QUICK
        && !settings.storeBaselines()
        && settings.level(Check.PARALLELISM) != Settings.Level.OFF
        && narrow.errors().stream().allMatch(error -> isCondition(error.check()));
  }

  private FinishedRun run(RunRequest request, Duration limit) {
    FinishedRun run =
        DefaultParallelism.raisedTo(request.parallelism(), () -> runs.run(request, limit));
    Observation seen = run.observation();
    failedOnSameRecords |=
        !run.passed()
            && !seen.sinks().isEmpty()
            && seen.evidence(Evidence.Died.class).isEmpty()
            && OutputChange.between(first.observation(), seen).isEmpty();
    return run;
  }

  private static Verdict merge(Verdict narrow, Verdict wide) {
    Set<String> made =
        wide.conditions().stream()
            .filter(outcome -> outcome.status() != Outcome.Status.NOT_RUN)
            .map(Outcome::check)
            .collect(toSet());
    Stream<Finding> kept =
        narrow.findings().stream()
            .filter(it -> !(it.check().equals(PARALLELISM) && made.contains(PARALLELISM)));
    return new Verdict(
        Stream.concat(kept, wide.findings().stream())
            .distinct()
            .sorted(comparing(Finding::severity))
            .toList(),
        Stream.concat(narrow.allowed().stream(), wide.allowed().stream()).toList(),
        narrow.conditions().stream()
            .map(Outcome::check)
            .distinct()
            .flatMap(check ->
                (made.contains(check) || check.equals(PARALLELISM) ? wide : narrow)
                    .conditions().stream().filter(it -> it.check().equals(check)))
            .toList(),
        narrow.notices(),
        narrow.jobs(),
        narrow.repeatWith());
  }

  // What each instance keeps for itself is lost in a restore too, and one cause is enough to name.
  private static Verdict withoutConditions(Verdict narrow) {
    Set<String> blamed = narrow.errors().stream().map(Finding::check).collect(toSet());
    return new Verdict(
        narrow.findings().stream().filter(it -> !blamed.contains(it.check())).toList(),
        narrow.allowed(),
        narrow.conditions().stream()
            .map(it ->
                blamed.contains(it.check()) && it.part() == null
                    ? Outcome.notRun(
                        it.check(),
                        new Omission(
                            it.check(),
                            null,
                            Omission.Cause.INCONCLUSIVE,
                            "an earlier check failed"))
                    : it)
            .toList(),
        narrow.notices(),
        narrow.jobs(),
        narrow.repeatWith());
  }

  private static boolean isCondition(String check) {
    return Checkers.all().stream()
        .anyMatch(it -> it instanceof ConditionChecker && it.id().equals(check));
  }

  private static Verdict without(Verdict narrow, String reason) {
    Outcome outcome = Outcome.notRun(PARALLELISM, Omission.inconclusive(Check.PARALLELISM, reason));
    return merge(narrow, Verdict.of(List.of(outcome)));
  }

  private static boolean has(Verdict verdict, String check, Outcome.Status status) {
    return verdict.conditions().stream()
        .anyMatch(it -> it.check().equals(check) && it.status() == status);
  }
}
