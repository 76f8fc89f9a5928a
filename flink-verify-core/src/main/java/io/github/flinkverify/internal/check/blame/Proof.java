package io.github.flinkverify.internal.check.blame;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.SinkInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides how much it proves that a test passed under a condition. */
public final class Proof {
  private static final Condition NO_INPUT = Condition.PLAIN.with(Condition.Change.NO_INPUT);

  private Proof() {}

  /**
   * The result for a condition that did not break the test. It passes if the condition took effect,
   * and either the job's output stayed the same or the assertions are known to depend on it.
   */
  public static Result of(
      Check check, ObservedTest test, Condition condition, ConditionOutcome outcome) {
    if (outcome instanceof ConditionOutcome.Unproven unproven) {
      return Result.notRun(unproven.omission());
    }
    Observation run = ((ConditionOutcome.Held) outcome).run().observation();
    List<Omission> omissions =
        Stream.of(test.observation(), run)
            .flatMap(it -> it.omissions(check.id()).stream())
            .toList();
    List<Evidence.Applied> applied = run.applied(check.id());
    Optional<Omission> whole = omissions.stream().filter(it -> it.part() == null).findFirst();
    if (whole.isPresent() || applied.isEmpty()) {
      return Result.notRun(
          whole
              .or(() -> run.omissions(check.id()).stream().findFirst())
              .orElse(Omission.inconclusive(check, "it never took effect")));
    }
    Optional<Finding> unnoticed = unnoticedChange(check, test, condition, run);
    if (unnoticed.isPresent()) {
      return Result.notRun(
              Omission.inconclusive(
                  check, "the job's output changes under it, and the assertions do not notice"))
          .with(List.of(unnoticed.get()));
    }
    if (needsAssertions(check, test, run) && passesWithNoInput(test)) {
      return Result.notRun(
          Omission.inconclusive(
              check,
              "the test passes even when its job gets no input, so its assertions prove nothing"));
    }
    return Result.passed(describe(applied)).without(omissions);
  }

  private static String describe(List<Evidence.Applied> applied) {
    return applied.stream().map(Evidence.Applied::description).distinct().collect(joining("; "));
  }

  // The same records reached the sinks, but only assertions can tell what a sink made of them.
  private static boolean needsAssertions(Check check, ObservedTest test, Observation run) {
    boolean restores = check == Check.RECOVERY || check == Check.UPGRADE;
    boolean writesOutside = run.sinks().stream().anyMatch(SinkInput::usersOwn);
    return !OutputChange.between(test.observation(), run).isEmpty()
        || (restores
            && writesOutside
            && (!run.evidence(Evidence.UnsavedField.class).isEmpty()
                || !test.observation().evidence(Evidence.AwaitedEnd.class).isEmpty()));
  }

  private static boolean passesWithNoInput(ObservedTest test) {
    Predicate<FinishedRun> starved =
        run -> run.passed() && !run.observation().evidence(Evidence.InputWithheld.class).isEmpty();
    return test.passedReruns().stream().anyMatch(starved) || starved.test(test.run(NO_INPUT));
  }

  /** A change that comes again under the condition, in a job whose output is otherwise steady. */
  private static Optional<Finding> unnoticedChange(
      Check check, ObservedTest test, Condition condition, Observation run) {
    if (OutputChange.between(test.observation(), run).isEmpty()
        || !OutputChange.between(test.observation(), test.plain().observation()).isEmpty()) {
      return Optional.empty();
    }
    // What each instance emits for itself, such as a subtotal, rightly changes with their number.
    List<Condition.Crash> unscaled =
        condition.crashes().stream()
            .filter(crash -> crash.rescale() == Condition.Rescale.SAME)
            .toList();
    FinishedRun again = test.run(condition.withCrashes(unscaled).with(Condition.Change.EXPLAINING));
    List<OutputChange> changes =
        OutputChange.between(test.plain().observation(), again.observation());
    List<Evidence.UnsavedField> unsaved = again.observation().evidence(Evidence.UnsavedField.class);
    // Where threads race, or time passes, any disturbance can give other results that are as right.
    boolean byChance =
        !test.observation().evidence(Evidence.TimingDependent.class).isEmpty() && unsaved.isEmpty();
    if (changes.isEmpty() || byChance) {
      return Optional.empty();
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        "The job's output changes, and the test's assertions do not notice. It met "
            + describe(again.observation().applied(check.id()))
            + ".");
    changes.forEach(change -> lines.addAll(change.lines()));
    unsaved.forEach(field -> lines.add(field.describe()));
    lines.add(
        "Fix: assert on these records, and the check will say whether the change is a fault.");
    String operator =
        Blame.firstChange(test, new ConditionOutcome.Broke(test.plain(), again))
            .orElse(changes.get(0).operator());
    return Optional.of(
        new Finding(check, Severity.WARNING, operator, 1, String.join("\n", lines))
            .shownBy(Blame.rerun(again, changes)));
  }
}
