package io.github.flinkverify.internal.runner;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.Upgrade;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Stores a test's state from mid-input, and later has today's job finish the test from it. */
final class UpgradeGate {

  private final Reruns reruns;
  private final VerdictBuilder verdict;
  private final BaselineFolder baseline;

  UpgradeGate(Reruns reruns, VerdictBuilder verdict, BaselineFolder baseline) {
    this.reruns = reruns;
    this.verdict = verdict;
    this.baseline = baseline;
  }

  void skipForDepth() {
    baseline
        .stored()
        .ifPresent(stored -> verdict.skip("quick depth restores no baseline", Check.UPGRADE));
  }

  void store(boolean sound) {
    if (!sound) {
      verdict.skip("the observed run failed, so no baseline was stored", Check.UPGRADE);
    }
    if (!verdict.canTry(Check.UPGRADE, null)) {
      verdict.note("No baseline was stored.");
      return;
    }
    try {
      Path draft = baseline.draft();
      try {
        storeIn(draft);
      } finally {
        Folders.delete(draft);
      }
    } catch (IOException e) {
      fail("The baseline could not be written, and any older one is kept: " + e);
    }
  }

  private void storeIn(Path draft) throws IOException {
    FinishedRun attempt = reruns.run(Condition.PLAIN.withBaseline(new Condition.Baseline(draft, true)));
    attempt.observation().omissions().stream()
        .filter(omission -> omission.check() == Check.UPGRADE)
        .forEach(verdict::skip);
    if (!attempt.passed() && !reruns.plain().passed()) {
      verdict.skip(Reruns.CANNOT_RUN_TWICE, Check.UPGRADE);
    }
    if (!verdict.canTry(Check.UPGRADE, null)) {
      verdict.note("No baseline was stored.");
    } else if (attempt.passed()) {
      baseline.commit(draft, attempt.observation());
      verdict.made(Check.UPGRADE);
      verdict.note("Stored its baseline.");
    } else {
      fail(
          "The test failed while its state was being stored, and any older baseline is kept.\nFailure: "
              + attempt.summary());
    }
  }

  void check() {
    Optional<Path> stored = baseline.stored();
    if (stored.isEmpty()) {
      verdict.skip("no baseline is stored", Check.UPGRADE);
    } else if (verdict.canTry(Check.UPGRADE, null)) {
      try {
        restore(stored.get(), BaselineFolder.storedInput(stored.get()));
      } catch (IOException | IllegalArgumentException e) {
        fail(
            "The baseline in "
                + stored.get()
                + " cannot be read: "
                + e
                + "\nFix: take it from version control again, or run flink-verify:baseline.");
      }
    }
  }

  private void restore(Path stored, String storedInput) {
    Condition condition = Condition.PLAIN.withBaseline(new Condition.Baseline(stored, false));
    FinishedRun attempt = reruns.run(condition);
    List<Evidence.Mismatch> mismatches = attempt.observation().evidence(Evidence.Mismatch.class);
    if (mismatches.stream().anyMatch(Evidence.Mismatch::fatal)) {
      mismatches.stream()
          .filter(Evidence.Mismatch::fatal)
          .forEach(it -> verdict.add(Upgrade.mismatch(it, Severity.ERROR)));
      return;
    }
    attempt.observation().omissions().stream()
        .filter(omission -> omission.check() == Check.UPGRADE)
        .forEach(verdict::skip);
    if (inputChanged(attempt, storedInput)) {
      verdict.skip("the test's input has changed since its baseline was stored", Check.UPGRADE);
      verdict.add(
          new Finding(
              Check.UPGRADE,
              Severity.WARNING,
              null,
              1,
              "The test's input has changed since its baseline was stored, so the results after a restore prove nothing.\n"
                  + "Fix: run flink-verify:baseline on the released job, with today's input."));
    } else if (attempt.passed()) {
      verdict.made(Check.UPGRADE);
      mismatches.forEach(it -> verdict.add(Upgrade.mismatch(it, Severity.WARNING)));
    } else if (verdict.canTry(Check.UPGRADE, null)) {
      blame(condition, mismatches);
    }
  }

  // Stored state can cut the input short, or fail the job. Then only a storing run reads it all.
  private boolean inputChanged(FinishedRun attempt, String storedInput) {
    if (attempt.passed()
        && attempt.observation().jobs().stream().mapToLong(Job::inputRecords).max().orElse(0)
            == reruns.input()) {
      return !storedInput.equals(BaselineFolder.input(attempt.observation()));
    }
    try {
      Path scratch = Files.createTempDirectory("flink-verify-baseline");
      try {
        FinishedRun whole =
            reruns.run(Condition.PLAIN.withBaseline(new Condition.Baseline(scratch, true)));
        return whole.passed() && !storedInput.equals(BaselineFolder.input(whole.observation()));
      } finally {
        Folders.delete(scratch);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void blame(Condition condition, List<Evidence.Mismatch> mismatches) {
    Optional<FinishedRun> again = reruns.confirm(condition);
    if (again.isEmpty()) {
      verdict.skip(reruns.doubt(), Check.UPGRADE);
    } else if (mismatches.isEmpty()) {
      verdict.add(
          Blame.of(
              Check.UPGRADE,
              "The test passes as it is, and fails when the job goes on from its baseline.",
              reruns.plain(),
              again.get()));
    } else {
      mismatches.forEach(
          it ->
              verdict.add(
                  Upgrade.mismatch(it, Severity.ERROR)
                      .and("The test then fails: " + again.get().summary())));
    }
  }

  private void fail(String message) {
    verdict.add(new Finding(Check.UPGRADE, Severity.ERROR, null, 1, message));
  }
}
