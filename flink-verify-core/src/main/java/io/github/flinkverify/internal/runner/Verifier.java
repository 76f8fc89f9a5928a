package io.github.flinkverify.internal.runner;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.Checks;
import io.github.flinkverify.internal.check.Upgrade;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.internal.verdict.TimeLimitExceeded;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.observation.Observation;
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
      TestCase test, Settings settings, FinishedRun observed, Rerun rerun, Consumer<Throwable> stuck) {
    return conclude(
        test,
        settings,
        observed,
        (request, limit) -> {
          ActiveRun active = new ActiveRun(request, limit, stuck);
          try {
            rerun.run(active);
          } catch (Throwable failure) {
            return active.finish(failure);
          }
          return active.finish(null);
        });
  }

  static Verdict conclude(
      TestCase test,
      Settings settings,
      FinishedRun observed,
      BiFunction<RunRequest, Duration, FinishedRun> runner) {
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
      FinishedRun observed,
      BiFunction<RunRequest, Duration, FinishedRun> runner,
      Predicate<Finding> accepted) {
    VerdictBuilder verdict = new VerdictBuilder(test, settings);
    verdict.accept(accepted);
    Observation seen = observed.observation();
    seen.notices().forEach(verdict::note);
    if (seen.jobs().isEmpty()) {
      return verdict.close(observed);
    }
    Map<Check, List<Finding>> found = Checks.of(seen, settings.depth(), test.boundedKeys());
    found.keySet().forEach(verdict::made);
    found.values().forEach(findings -> findings.forEach(verdict::add));
    boolean quick = settings.depth() == Depth.QUICK;
    seen.omissions().stream()
        .filter(omission -> found.containsKey(omission.check()) || isTried(omission.check(), settings))
        .forEach(verdict::skip);

    Reruns reruns = new Reruns(test.firstRun(settings), test.timeout(settings), observed, runner);
    UpgradeGate upgrade =
        new UpgradeGate(reruns, verdict, new BaselineFolder(settings.baselines(), test));
    if (settings.storeBaselines()) {
      upgrade.store(observed.passed() && !verdict.hasErrors());
    } else if (quick) {
      upgrade.skipForDepth();
    } else {
      Upgrade.missingUids(seen).forEach(verdict::add);
      tryConditions(observed, reruns, verdict, upgrade);
    }
    return verdict.close(observed);
  }

  private static void tryConditions(FinishedRun observed, Reruns reruns, VerdictBuilder verdict, UpgradeGate upgrade) {
    String reason = "the observed run failed";
    if (!observed.passed()) {
      boolean hung = observed.failure() instanceof TimeLimitExceeded;
      if (!hung && EXPLANATIONS.stream().noneMatch(verdict::faulted)) {
        new Diagnosis(reruns, verdict).run();
      }
    } else if (!verdict.hasErrors()) {
      if (reruns.parallelism() == 1) {
        verdict.skip("the test runs at parallelism 1", Check.PARALLELISM);
      }
      verdict.made(Check.PARALLELISM);
      verdict.made(Check.OBJECT_REUSE);
      new Production(reruns, verdict).run();
      if (!verdict.hasErrors() && !verdict.faulted(Check.RECOVERY)) {
        upgrade.check();
      }
      if (!verdict.hasErrors() && reruns.settings().depth() == Depth.THOROUGH) {
        new Exploration(reruns, verdict).run();
      }
      reason =
          verdict.hasErrors() ? "an earlier condition failed" : "none of its parts could be applied";
    }
    verdict.skip(
        reason,
        Stream.of(Check.values())
            .filter(check -> isTried(check, reruns.settings()))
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
