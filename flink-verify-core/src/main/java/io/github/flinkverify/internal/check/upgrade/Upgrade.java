package io.github.flinkverify.internal.check.upgrade;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.blame.Blame;
import io.github.flinkverify.internal.check.blame.Proof;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Stores a test's state from mid-input, and later has today's job finish the test from it. */
public final class Upgrade implements ConditionChecker {
  @Override
  public String id() {
    return Check.UPGRADE.id();
  }

  // At quick depth it only says that it left a stored baseline alone.
  @Override
  public Depth depth() {
    return Depth.QUICK;
  }

  @Override
  public Result check(ObservedTest test) {
    if (test.settings().storeBaselines()) {
      Result stored = ConditionChecker.super.check(test);
      test.note(
          stored.coverage() == null || !stored.findings().isEmpty()
              ? "No baseline was stored."
              : "Stored its baseline.");
      return stored;
    }
    Result none = Result.notRun(Omission.inapplicable(Check.UPGRADE, "no baseline is stored"));
    boolean stored = folder(test).stored().isPresent();
    if (test.settings().depth() == Depth.QUICK) {
      return stored
          ? Result.notRun(Omission.inconclusive(Check.UPGRADE, "quick depth restores no baseline"))
          : none;
    }
    return (stored && afterReruns(test).isEmpty() ? ConditionChecker.super.check(test) : none)
        .with(UpgradeFindings.missingUids(test.observation()));
  }

  @Override
  public List<Finding> afterReruns(ObservedTest test) {
    return test.passedReruns().stream()
        .limit(1)
        .flatMap(
            run -> UpgradeFindings.shiftingUids(test.observation(), run.observation()).stream())
        .toList();
  }

  @Override
  public Result tryConditions(ObservedTest test) {
    BaselineFolder folder = folder(test);
    if (test.settings().storeBaselines()) {
      try {
        return inScratch(draft -> store(test, folder, draft));
      } catch (IOException e) {
        return error("The baseline could not be written, and any older one is kept: " + e);
      }
    }
    Path stored = folder.stored().orElseThrow();
    String input;
    try {
      input = BaselineFolder.storedInput(stored);
    } catch (IOException | IllegalArgumentException e) {
      return error(
          "The baseline in "
              + stored
              + " cannot be read: "
              + e
              + "\nFix: take it from version control again, or run flink-verify:baseline.");
    }
    return restore(test, stored, input);
  }

  private Result store(ObservedTest test, BaselineFolder folder, Path draft) throws IOException {
    FinishedRun run = test.run(storing(draft));
    Optional<Omission> omission =
        run.observation().omissions(id()).stream().filter(it -> it.part() == null).findFirst();
    if (omission.isPresent()) {
      return Result.notRun(omission.get());
    }
    if (run.passed()) {
      folder.commit(draft, run.observation());
      return Result.passed("stored the state of " + Result.operatorsOf(run.observation()));
    }
    test.plain();
    return test.obstacle(id())
        .map(Result::notRun)
        .orElseGet(() ->
            error(
                "The test failed while its state was being stored, and any older baseline is kept.\nFailure: "
                    + run.summary()));
  }

  private Result restore(ObservedTest test, Path stored, String storedInput) {
    Condition condition = Condition.PLAIN.withBaseline(new Condition.Baseline(stored, false));
    FinishedRun run = test.run(condition);
    List<Evidence.Mismatch> mismatches = run.observation().evidence(Evidence.Mismatch.class);
    List<Finding> fatal =
        mismatches.stream()
            .filter(Evidence.Mismatch::fatal)
            .map(it -> UpgradeFindings.mismatch(it, Severity.ERROR))
            .distinct()
            .toList();
    if (!fatal.isEmpty()) {
      return Result.failed(fatal);
    }
    if (inputChanged(test, run, storedInput)) {
      return Result.notRun(
              Omission.inconclusive(
                  Check.UPGRADE, "the test's input has changed since its baseline was stored"))
          .with(
              List.of(
                  new Finding(
                      Check.UPGRADE,
                      Severity.WARNING,
                      null,
                      1,
                      "The test's input has changed since its baseline was stored, so the results after a restore prove nothing.\n"
                          + "Fix: run flink-verify:baseline on the released job, with today's input.")));
    }
    ConditionOutcome outcome =
        run.passed() ? new ConditionOutcome.Held(run) : test.tryUnder(id(), condition);
    if (outcome instanceof ConditionOutcome.Broke broke) {
      return Result.failed(blame(test, broke, mismatches));
    }
    Result own =
        Proof.of(Check.UPGRADE, test, condition, outcome)
            .with(
                mismatches.stream()
                    .map(it -> UpgradeFindings.mismatch(it, Severity.WARNING))
                    .toList());
    return onOtherBackend(test, condition).map(own::with).orElse(own);
  }

  // Each backend has rules of its own for what may change, and production may run either.
  private Optional<List<Finding>> onOtherBackend(ObservedTest test, Condition condition) {
    if (test.passedReruns().stream()
        .allMatch(run -> run.observation().applied(Check.STATE_BACKEND.id()).isEmpty())) {
      return Optional.empty();
    }
    List<Finding> fatal =
        test
            .run(condition.with(Condition.Change.OTHER_STATE_BACKEND))
            .observation()
            .evidence(Evidence.Mismatch.class)
            .stream()
            .filter(Evidence.Mismatch::fatal)
            .map(it ->
                UpgradeFindings.mismatch(it, Severity.ERROR)
                    .and(
                        "It restores on the job's own state backend, and not on the other of the heap and RocksDB."))
            .toList();
    return Optional.of(fatal);
  }

  // Stored state can cut the input short, or fail the job. Then only a storing run reads it all.
  private static boolean inputChanged(ObservedTest test, FinishedRun run, String storedInput) {
    try {
      FinishedRun whole =
          run.passed() && run.observation().longestInput() == test.observation().longestInput()
              ? run
              : inScratch(scratch -> test.run(storing(scratch)));
      return whole.passed() && !storedInput.equals(BaselineFolder.input(whole.observation()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Finding> blame(
      ObservedTest test, ConditionOutcome.Broke broke, List<Evidence.Mismatch> mismatches) {
    return mismatches.isEmpty()
        ? List.of(
            Blame.of(
                Check.UPGRADE,
                "The test passes as it is, and fails when the job goes on from its baseline.",
                test,
                broke,
                "keep the meaning of stored state as it was, or run flink-verify:baseline again if the change is intended."))
        : mismatches.stream()
            .map(it ->
                UpgradeFindings.mismatch(it, Severity.ERROR)
                    .and("The test then fails: " + broke.failing().summary())
                    .shownBy(Blame.rerun(test, broke)))
            .toList();
  }

  private interface FolderUse<T> {
    T in(Path folder) throws IOException;
  }

  private static <T> T inScratch(FolderUse<T> use) throws IOException {
    Path scratch = Files.createTempDirectory("flink-verify-baseline");
    try {
      return use.in(scratch);
    } finally {
      Folders.tryToDelete(scratch);
    }
  }

  private static Condition storing(Path folder) {
    return Condition.PLAIN.withBaseline(new Condition.Baseline(folder, true));
  }

  private static BaselineFolder folder(ObservedTest test) {
    return new BaselineFolder(test.settings().baselines(), test.declaration());
  }

  private static Result error(String message) {
    return Result.failed(List.of(new Finding(Check.UPGRADE, Severity.ERROR, null, 1, message)));
  }
}
