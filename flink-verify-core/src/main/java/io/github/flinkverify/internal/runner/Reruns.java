package io.github.flinkverify.internal.runner;

import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Runs one test again under conditions, and makes sure of a failure before anything is blamed. */
final class Reruns {

  static final String CANNOT_RUN_TWICE =
      "the test cannot run twice: it fails when it is simply run again";

  private final RunRequest first;
  private final FinishedRun observed;
  private final BiFunction<RunRequest, Duration, FinishedRun> runner;
  private final Duration limit;
  private @Nullable FinishedRun plain;

  Reruns(
      RunRequest first,
      Duration timeout,
      FinishedRun observed,
      BiFunction<RunRequest, Duration, FinishedRun> runner) {
    this.first = first;
    this.observed = observed;
    this.runner = runner;
    // A condition that makes the test hang is tried several times, so it gets less than the limit.
    Duration ample = observed.took().multipliedBy(10).plusSeconds(20);
    this.limit = ample.compareTo(timeout) < 0 ? ample : timeout;
  }

  FinishedRun run(Condition condition) {
    return run(condition, first.parallelism());
  }

  FinishedRun run(Condition condition, int parallelism) {
    return runner.apply(
        new RunRequest(
            first.settings(),
            first.test(),
            parallelism,
            first.parallelismChosen(),
            first.exactlyOnce(),
            condition,
            observed.observation()),
        limit);
  }

  /** A plain rerun, which is made once. */
  FinishedRun plain() {
    if (plain == null) {
      plain = run(Condition.PLAIN.explained());
    }
    return plain;
  }

  /**
   * For a condition that has just failed: its next failure, if the plain test passes in between.
   */
  Optional<FinishedRun> confirm(Condition condition) {
    plain = null;
    return plain().passed()
        ? Optional.of(run(condition.explained())).filter(again -> !again.passed())
        : Optional.empty();
  }

  /** Why a failure that {@link #confirm} did not repeat counts as not run. */
  String doubt() {
    return plain().passed() ? "the test failed under it once, but not again" : CANNOT_RUN_TWICE;
  }

  Observation observed() {
    return observed.observation();
  }

  Settings settings() {
    return first.settings();
  }

  int parallelism() {
    return first.parallelism();
  }

  /** The input of the test's longest job. */
  long input() {
    return observed().jobs().stream().mapToLong(Job::inputRecords).max().orElse(0);
  }

  /** The test as {@code flink-verify.test} selects it. */
  String selector() {
    return first.test().replaceFirst("\\[.*", "");
  }
}
