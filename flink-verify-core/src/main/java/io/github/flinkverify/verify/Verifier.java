package io.github.flinkverify.verify;

import io.github.flinkverify.Check;
import io.github.flinkverify.check.Checks;
import io.github.flinkverify.check.Upgrade;
import io.github.flinkverify.engine.Depth;
import io.github.flinkverify.engine.RunRequest;
import io.github.flinkverify.engine.Settings;
import io.github.flinkverify.finding.Finding;
import io.github.flinkverify.finding.TimeLimitExceeded;
import io.github.flinkverify.finding.Verdict;
import io.github.flinkverify.observation.Observation;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reaches the verdict on a test whose first run has ended, running it again as its depth asks. */
public final class Verifier {

  // Growing state is a fault, but it is never why an assertion failed.
  private static final Set<Check> EXPLANATIONS =
      EnumSet.of(
          Check.LATE_EVENTS, Check.STALLED_WATERMARK, Check.UNSTABLE_KEY, Check.SERIALIZATION);

  private Verifier() {}

  /**
   * Concludes on the test's thread.
   *
   * @param stuck hears of a rerun that is past its limit and does not answer interrupts
   */
  public static Verdict conclude(
      TestCase test, Settings settings, Attempt observed, Rerun rerun, Consumer<Throwable> stuck) {
    return conclude(
        test,
        settings,
        observed,
        (request, limit) -> {
          Trial trial = new Trial(request, limit, stuck);
          try {
            rerun.run(trial);
          } catch (Throwable failure) {
            return trial.finish(failure);
          }
          return trial.finish(null);
        });
  }

  static Verdict conclude(
      TestCase test,
      Settings settings,
      Attempt observed,
      BiFunction<RunRequest, Duration, Attempt> runner) {
    return conclude(test, settings, observed, runner, finding -> false);
  }

  /**
   * Concludes with reruns that the caller carries out, each within a time limit.
   *
   * @param accepted picks the errors that neither fail the test nor keep it from its conditions
   */
  public static Verdict conclude(
      TestCase test,
      Settings settings,
      Attempt observed,
      BiFunction<RunRequest, Duration, Attempt> runner,
      Predicate<Finding> accepted) {
    Ledger ledger = new Ledger(test, settings);
    ledger.accept(accepted);
    Observation seen = observed.observation();
    seen.notices().forEach(ledger::note);
    if (seen.jobs().isEmpty()) {
      return ledger.close(observed);
    }
    Map<Check, List<Finding>> found = Checks.of(seen, settings.depth(), test.boundedKeys());
    found.keySet().forEach(ledger::made);
    found.values().forEach(findings -> findings.forEach(ledger::add));
    boolean quick = settings.depth() == Depth.QUICK;
    seen.gaps().stream()
        .filter(gap -> found.containsKey(gap.check()) || isTried(gap.check(), settings))
        .forEach(ledger::skip);

    Lab lab = new Lab(test.firstRun(settings), test.timeout(settings), observed, runner);
    UpgradeGate upgrade =
        new UpgradeGate(lab, ledger, new BaselineFolder(settings.baselines(), test));
    if (settings.storeBaselines()) {
      upgrade.store(observed.passed() && !ledger.hasErrors());
    } else if (quick) {
      upgrade.skipForDepth();
    } else {
      Upgrade.missingUids(seen).forEach(ledger::add);
      tryConditions(observed, lab, ledger, upgrade);
    }
    return ledger.close(observed);
  }

  private static void tryConditions(Attempt observed, Lab lab, Ledger ledger, UpgradeGate upgrade) {
    String reason = "the observed run failed";
    if (!observed.passed()) {
      boolean hung = observed.failure() instanceof TimeLimitExceeded;
      if (!hung && EXPLANATIONS.stream().noneMatch(ledger::faulted)) {
        new Diagnosis(lab, ledger).run();
      }
    } else if (!ledger.hasErrors()) {
      if (lab.parallelism() == 1) {
        ledger.skip("the test runs at parallelism 1", Check.PARALLELISM);
      }
      ledger.made(Check.PARALLELISM);
      ledger.made(Check.OBJECT_REUSE);
      new Production(lab, ledger).run();
      if (!ledger.hasErrors() && !ledger.faulted(Check.RECOVERY)) {
        upgrade.check();
      }
      if (!ledger.hasErrors() && lab.settings().depth() == Depth.THOROUGH) {
        new Exploration(lab, ledger).run();
      }
      reason =
          ledger.hasErrors() ? "an earlier condition failed" : "none of its parts could be applied";
    }
    ledger.skip(
        reason,
        Stream.of(Check.values())
            .filter(check -> isTried(check, lab.settings()))
            .toArray(Check[]::new));
  }

  private static boolean isTried(Check check, Settings settings) {
    if (settings.storeBaselines()) {
      return check == Check.UPGRADE;
    }
    return settings.depth() == Depth.THOROUGH
        || (settings.depth() == Depth.STANDARD && check != Check.ORDERING);
  }
}
