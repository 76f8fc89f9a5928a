package io.github.flinkverify.internal.runner;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Condition;

/** Looks for the one circumstance without which a failed test passes. */
final class Diagnosis {

  // A race need not be lost every time.
  private static final int TRIES = 3;

  private final Reruns reruns;
  private final VerdictBuilder verdict;

  Diagnosis(Reruns reruns, VerdictBuilder verdict) {
    this.reruns = reruns;
    this.verdict = verdict;
  }

  void run() {
    Condition plain = Condition.PLAIN.explained();
    int parallelism = reruns.parallelism();
    if (blames(
        Check.OBJECT_REUSE,
        plain.withObjectReuseOff(),
        parallelism,
        "with object reuse on, and passes with it off")) {
      return;
    }
    if (parallelism > 1
        && blames(
            Check.PARALLELISM, plain, 1, "at parallelism " + parallelism + ", and passes at 1")) {
      return;
    }
    blames(
        Check.STATE_BACKEND,
        plain.onOtherStateBackend(),
        parallelism,
        "on its own state backend, and passes on the other of the heap and RocksDB");
  }

  private boolean blames(Check check, Condition without, int parallelism, String contrast) {
    if (!verdict.canTry(check, null)) {
      return false;
    }
    FinishedRun passing = reruns.run(without, parallelism);
    for (int i = 0; passing.passed() && i < TRIES; i++) {
      FinishedRun failing = reruns.run(Condition.PLAIN.explained());
      if (!failing.passed()) {
        verdict.add(Blame.of(check, "The test fails " + contrast + ".", passing, failing));
        return true;
      }
    }
    return false;
  }
}
