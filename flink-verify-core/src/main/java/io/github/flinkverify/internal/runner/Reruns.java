package io.github.flinkverify.internal.runner;

import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Runs one test again under conditions, and makes sure of a failure before anything is blamed. */
final class Reruns implements ObservedTest {
  // A race need not be lost every time.
  private static final int TRIES = 3;
  private static final Condition EXPLAINING = Condition.PLAIN.with(Condition.Change.EXPLAINING);

  private final TestCase test;
  private final RunRequest first;
  private final FinishedRun observed;
  private final BiFunction<RunRequest, Duration, FinishedRun> runner;
  private final VerdictBuilder verdict;
  private final Duration limit;
  private final List<FinishedRun> passed = new ArrayList<>();
  private @Nullable FinishedRun plain;

  Reruns(
      TestCase test,
      Settings settings,
      FinishedRun observed,
      BiFunction<RunRequest, Duration, FinishedRun> runner,
      VerdictBuilder verdict) {
    this.test = test;
    this.first = test.firstRun(settings);
    this.observed = observed;
    this.runner = runner;
    this.verdict = verdict;
    this.limit = test.rerunTimeout(settings, observed.took());
  }

  @Override
  public TestCase declaration() {
    return test;
  }

  @Override
  public Settings settings() {
    return first.settings();
  }

  @Override
  public int parallelism() {
    return first.parallelism();
  }

  @Override
  public Observation observation() {
    return observed.observation();
  }

  @Override
  public Optional<Omission> obstacle(String check) {
    Optional<Omission> ruledOut = ruledOut(check);
    if (ruledOut.isPresent()) {
      return ruledOut;
    }
    if (!observed.passed() || verdict.hasErrors()) {
      return Optional.of(
          inconclusive(
              check, observed.passed() ? "an earlier check failed" : "the observed run failed"));
    }
    return plain == null || isRepeatable(plain)
        ? Optional.empty()
        : Optional.of(cannotRunTwice(check));
  }

  @Override
  public FinishedRun run(Condition condition) {
    FinishedRun run =
        runner.apply(
            new RunRequest(
                first.settings(),
                first.test(),
                condition.has(Condition.Change.SERIAL) ? 1 : first.parallelism(),
                first.parallelismChosen(),
                first.exactlyOnce(),
                condition,
                observed.observation()),
            limit);
    if (run.passed()) {
      passed.add(run);
    }
    return run;
  }

  @Override
  public FinishedRun plain() {
    if (plain == null) {
      plain = run(EXPLAINING);
    }
    return plain;
  }

  @Override
  public List<FinishedRun> passedReruns() {
    return List.copyOf(passed);
  }

  @Override
  public ConditionOutcome tryUnder(String check, Condition condition) {
    FinishedRun run = run(condition);
    if (run.passed()) {
      return run.observation().jobs().isEmpty()
          ? new ConditionOutcome.Unproven(newOmission(check, run).orElse(cannotRunTwice(check)))
          : new ConditionOutcome.Held(run);
    }
    // What the failure left behind must not be what fails the next run.
    plain = null;
    if (!isRepeatable(plain())) {
      return new ConditionOutcome.Unproven(cannotRunTwice(check));
    }
    Optional<Omission> doubt = doubt(check, run);
    FinishedRun again = doubt.isPresent() ? run : run(condition.with(Condition.Change.EXPLAINING));
    if (again.passed()) {
      return new ConditionOutcome.Unproven(
          inconclusive(check, "the test failed under it once, but not again"));
    }
    return doubt(check, again)
        .<ConditionOutcome>map(ConditionOutcome.Unproven::new)
        .orElse(new ConditionOutcome.Broke(plain(), again));
  }

  @Override
  public Optional<ConditionOutcome.Broke> passesOnlyUnder(String check, Condition condition) {
    if (ruledOut(check).isPresent()) {
      return Optional.empty();
    }
    FinishedRun passing = run(condition.with(Condition.Change.EXPLAINING));
    for (int i = 0; isRepeatable(passing) && i < TRIES; i++) {
      FinishedRun failing = run(EXPLAINING);
      if (!failing.passed()) {
        // A test that fails and passes by turns, whatever is done to it, must not get a finding.
        return run(condition).passed()
            ? Optional.of(new ConditionOutcome.Broke(passing, failing))
            : Optional.empty();
      }
    }
    return Optional.empty();
  }

  @Override
  public void note(String notice) {
    verdict.note(notice);
  }

  @Override
  public void repeatWith(String setting, String value) {
    verdict.repeatWith(setting, value);
  }

  private Optional<Omission> ruledOut(String check) {
    return observation().omissions(check).stream().filter(it -> it.part() == null).findFirst();
  }

  /** Why a failed run says nothing about its condition, if it does not. */
  private Optional<Omission> doubt(String check, FinishedRun failed) {
    return newOmission(check, failed)
        .or(() ->
            failed.ending() == FinishedRun.Ending.TIMED_OUT
                ? Optional.of(
                    inconclusive(
                        check, "the test did not end within " + limit.toSeconds() + " s under it"))
                : Optional.empty());
  }

  // A part that was merely never reached, as after the failure, leaves the rest faithful.
  private Optional<Omission> newOmission(String check, FinishedRun run) {
    return run.observation().omissions(check).stream()
        .filter(it -> it.part() == null && !observation().omissions().contains(it))
        .findFirst();
  }

  private static boolean isRepeatable(FinishedRun run) {
    return run.passed() && !run.observation().jobs().isEmpty();
  }

  private static Omission cannotRunTwice(String check) {
    return inconclusive(check, "the test cannot run twice: it fails when it is simply run again");
  }

  private static Omission inconclusive(String check, String reason) {
    return new Omission(check, null, Omission.Cause.INCONCLUSIVE, reason);
  }
}
