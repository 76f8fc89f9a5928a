package io.github.flinkverify.internal.check.recovery;

import static java.util.Comparator.comparingInt;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.blame.Proof;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Lead;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Results that change when the job fails as it will in production. */
public final class Recovery implements ConditionChecker {
  // Uneven shares, so that the failures do not all fall on the boundary of a batch or window.
  private static final List<Condition.Crash> ALL =
      List.of(
          new Condition.Crash(Condition.Crash.Kind.EARLY_TASK_FAILURE, 0.2175),
          new Condition.Crash(Condition.Crash.Kind.EARLY_DEATH, 0.2175),
          new Condition.Crash(Condition.Crash.Kind.ABORTED_CHECKPOINT, 0.2175),
          new Condition.Crash(Condition.Crash.Kind.DEATH, 0.3675),
          new Condition.Crash(Condition.Crash.Kind.TASK_FAILURE, 0.5325),
          new Condition.Crash(Condition.Crash.Kind.STOP, 0.7025, Condition.Rescale.HIGHER),
          new Condition.Crash(Condition.Crash.Kind.STOP, 0.8525, Condition.Rescale.LOWER));

  private static final Condition.Crash IN_PLACE =
      new Condition.Crash(Condition.Crash.Kind.TASK_FAILURE, 0.5325);
  private static final Condition.Crash WIDER =
      new Condition.Crash(Condition.Crash.Kind.STOP, 0.5325, Condition.Rescale.HIGHER);

  // What an aborted checkpoint spoils shows only if no checkpoint completes for a while after it.
  private static final List<Condition.Crash> ABORTS =
      Stream.of(0.2175, 0.4525, 0.7025)
          .map(position -> new Condition.Crash(Condition.Crash.Kind.ABORTED_CHECKPOINT, position))
          .toList();

  @Override
  public String id() {
    return Check.RECOVERY.id();
  }

  /** Takes all failures in one run. Only a test that fails then needs them one at a time. */
  @Override
  public Result tryConditions(ObservedTest test) {
    List<Omission> ruledOut = test.observation().omissions(id());
    List<Condition.Crash> crashes =
        ALL.stream().filter(crash -> isPossible(crash, ruledOut)).toList();
    if (crashes.isEmpty()) {
      return Result.notRun(ruledOut.get(0));
    }
    Condition all = Condition.PLAIN.withCrashes(distinct(test, crashes));
    FinishedRun run = test.run(all);
    if (run.passed() && !run.observation().jobs().isEmpty()) {
      return further(test)
          .orElseGet(() -> Proof.of(Check.RECOVERY, test, all, new ConditionOutcome.Held(run)));
    }
    // Each failure alone would take as long again, to show as little.
    if (run.ending() == FinishedRun.Ending.TIMED_OUT
        && run.observation().omissions(id()).stream()
            .noneMatch(it -> it.cause() == Omission.Cause.UNSUPPORTED)) {
      return Result.notRun(
              Omission.inconclusive(
                  Check.RECOVERY, "the test did not end in time after its job had failed"))
          .with(RecoveryFinding.ofHang(test, run).stream().toList());
    }
    test.plain();
    return test.obstacle(id()).map(Result::notRun).orElseGet(() -> oneAtATime(test, crashes));
  }

  /** The failures that differ for a test's jobs. Where none do, one restore stands for all. */
  private static List<Condition.Crash> distinct(ObservedTest test, List<Condition.Crash> crashes) {
    Observation observed = test.observation();
    if (!observed.jobs().stream().allMatch(Recovery::isIndifferent)) {
      return crashes;
    }
    return Stream.of(WIDER, IN_PLACE)
        .filter(crash -> isPossible(crash, observed.omissions(Check.RECOVERY.id())))
        .findFirst()
        .map(List::of)
        .orElse(crashes);
  }

  private static boolean isIndifferent(Job job) {
    return job.evidence().stream()
        .anyMatch(it ->
            it instanceof Evidence.IndifferentToFailure indifferent
                && indifferent.remembering().stream()
                    .map(Evidence.UnchangedByRestores::new)
                    .allMatch(job.evidence()::contains));
  }

  /** Tries the failures that the observed run makes worth a run of their own. */
  private Optional<Result> further(ObservedTest test) {
    List<Condition> conditions = new ArrayList<>();
    if (!test.observation().evidence(Evidence.ActsOnCheckpoints.class).isEmpty()) {
      conditions.add(Condition.PLAIN.withCrashes(ABORTS));
    }
    test.observation().evidence(Lead.class).stream()
        .filter(lead -> lead.check().equals(id()))
        .map(Lead::condition)
        .distinct()
        .forEach(conditions::add);
    List<Omission> ruledOut = test.observation().omissions(id());
    conditions.removeIf(
        condition -> !condition.crashes().stream().allMatch(crash -> isPossible(crash, ruledOut)));
    for (Condition condition : conditions) {
      ConditionOutcome outcome = test.tryUnder(id(), condition);
      if (outcome instanceof ConditionOutcome.Broke broke) {
        return Optional.of(
            Result.failed(List.of(RecoveryFinding.of(test, condition.crashes(), broke))));
      }
      if (outcome instanceof ConditionOutcome.Unproven unproven
          && unproven.omission().cause() != Omission.Cause.UNSUPPORTED) {
        return Optional.of(Result.notRun(unproven.omission()));
      }
    }
    return Optional.empty();
  }

  private Result oneAtATime(ObservedTest test, List<Condition.Crash> crashes) {
    List<Condition.Crash> faithful = new ArrayList<>();
    List<Omission> unproven = new ArrayList<>();
    // The mildest failure that breaks the test says the most about the cause.
    for (Condition.Crash crash :
        crashes.stream().sorted(comparingInt(RecoveryFinding::harshness)).toList()) {
      List<Condition.Crash> alone =
          crash.kind() == Condition.Crash.Kind.ABORTED_CHECKPOINT ? ABORTS : List.of(crash);
      ConditionOutcome outcome = test.tryUnder(id(), Condition.PLAIN.withCrashes(alone));
      if (outcome instanceof ConditionOutcome.Broke broke) {
        return Result.failed(List.of(RecoveryFinding.of(test, alone, broke)));
      } else if (outcome instanceof ConditionOutcome.Unproven doubt) {
        unproven.add(doubt.omission().of(crash.part()));
      } else {
        faithful.add(crash);
      }
    }
    if (faithful.isEmpty()) {
      return Result.notRun(unproven.get(0));
    }
    Condition rest =
        Condition.PLAIN.withCrashes(crashes.stream().filter(faithful::contains).toList());
    ConditionOutcome outcome = test.tryUnder(id(), rest);
    if (outcome instanceof ConditionOutcome.Broke broke) {
      return Result.failed(List.of(RecoveryFinding.of(test, rest.crashes(), broke)));
    }
    if (unproven.isEmpty() && outcome instanceof ConditionOutcome.Held) {
      return Result.notRun(
          Omission.inconclusive(Check.RECOVERY, "the test failed under it once, but not again"));
    }
    // A failure that the engine cannot stage is a part left out. One that may have been the job's
    // is not.
    return unproven.stream()
        .filter(it -> it.cause() != Omission.Cause.UNSUPPORTED)
        .findFirst()
        .map(Result::notRun)
        .orElseGet(() -> Proof.of(Check.RECOVERY, test, rest, outcome).without(unproven));
  }

  private static boolean isPossible(Condition.Crash crash, List<Omission> ruledOut) {
    return ruledOut.stream().noneMatch(it -> it.covers(crash.part()));
  }
}
