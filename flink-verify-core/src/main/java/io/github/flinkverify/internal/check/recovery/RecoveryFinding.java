package io.github.flinkverify.internal.check.recovery;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.blame.Blame;
import io.github.flinkverify.internal.check.blame.OutputChange;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.SinkInput;
import java.util.List;
import java.util.Optional;

/** Words the finding for a failure that broke a test, with the one likely cause. */
public final class RecoveryFinding {
  private static final List<Condition.Crash.Kind> MILDEST_FIRST =
      List.of(
          Condition.Crash.Kind.ABORTED_CHECKPOINT,
          Condition.Crash.Kind.TASK_FAILURE,
          Condition.Crash.Kind.DEATH,
          Condition.Crash.Kind.EARLY_TASK_FAILURE,
          Condition.Crash.Kind.EARLY_DEATH,
          Condition.Crash.Kind.STOP);

  private RecoveryFinding() {}

  /** The finding for a test that fails under some failures. */
  public static Finding of(
      ObservedTest test, List<Condition.Crash> crashes, ConditionOutcome.Broke broke) {
    Observation failing = broke.failing().observation();
    long input = test.observation().longestInput();
    List<String> met =
        failing.applied(Check.RECOVERY.id()).stream()
            .map(Evidence.Applied::description)
            .distinct()
            .toList();
    String contrast =
        "The test passes as it is, and fails after "
            + String.join(
                "; then ",
                met.isEmpty()
                    ? List.of(crashes.get(0).describe(crashes.get(0).records(input), input))
                    : met)
            + ".";
    return Blame.deeperCause(Check.RECOVERY, contrast, broke)
        .orElseGet(() -> {
          List<String> lines = Blame.symptoms(contrast, test, broke);
          Optional<String> thrower =
              failing.evidence(Evidence.Died.class).stream()
                  .map(Evidence::operator)
                  .filter(label -> !label.isEmpty())
                  .findFirst();
          // A job that died has less output everywhere, which says nothing.
          Optional<String> changed = threw(broke) ? thrower : Blame.firstChange(test, broke);
          changed
              .filter(label -> !threw(broke))
              .ifPresent(
                  label -> lines.add("The first output to change is that of \"" + label + "\"."));
          List<Evidence.UnsavedField> all = failing.evidence(Evidence.UnsavedField.class);
          List<Evidence.UnsavedField> there =
              all.stream().filter(it -> changed.map(it.operator()::equals).orElse(true)).toList();
          boolean atSource =
              failing.operators().stream()
                  .anyMatch(it -> it.inputs().isEmpty() && changed.equals(Optional.of(it.label())));
          List<Evidence.UnsavedField> unsaved = there.isEmpty() && !atSource ? all : there;
          unsaved.forEach(field -> lines.add(field.describe()));
          Condition.Crash last = crashes.get(crashes.size() - 1);
          boolean aborted = last.kind() == Condition.Crash.Kind.ABORTED_CHECKPOINT;
          lines.add(
              "Fix: "
                  + (threw(broke) && !aborted
                      ? "make the code in this trace work when the job starts again from its checkpoint."
                      : atSource
                          ? sourceFix(last)
                          : !unsaved.isEmpty()
                              ? "keep what those fields hold in state, or flush it at each checkpoint."
                              : changed.isPresent() ? operatorFix(last) : sinkFix(last)));
          String operator =
              changed
                  .or(() -> unsaved.stream().map(Evidence::operator).findFirst())
                  .or(() ->
                      failing.sinks().stream()
                          .filter(SinkInput::usersOwn)
                          .map(SinkInput::operator)
                          .findFirst())
                  .orElse(null);
          return new Finding(Check.RECOVERY, Severity.ERROR, operator, 1, String.join("\n", lines));
        })
        .shownBy(Blame.rerun(test, broke));
  }

  /**
   * A warning for a test that never ended, if its job had read all its input and emitted less than
   * before.
   */
  static Optional<Finding> ofHang(ObservedTest test, FinishedRun run) {
    boolean readAll = run.observation().longestInput() >= test.observation().longestInput();
    return OutputChange.between(test.observation(), run.observation()).stream()
        .filter(change -> readAll && change.after() < change.before())
        .findFirst()
        .map(change ->
            new Finding(
                Check.RECOVERY,
                Severity.WARNING,
                change.operator(),
                1,
                "After its failures the job read all its input, and the test was still waiting for output at its time limit.\n"
                    + change.lines().get(0)
                    + "\nFix: have the test fail when its output does not come, and the check will name the cause."));
  }

  static int harshness(Condition.Crash crash) {
    return MILDEST_FIRST.indexOf(crash.kind());
  }

  private static boolean threw(ConditionOutcome.Broke broke) {
    return !broke.failing().observation().evidence(Evidence.Died.class).isEmpty();
  }

  private static String sourceFix(Condition.Crash crash) {
    return switch (crash.kind()) {
      case EARLY_TASK_FAILURE, EARLY_DEATH ->
          "have the source hand out again all that no checkpoint covers, such as the splits given to addSplitsBack().";
      case ABORTED_CHECKPOINT ->
          "have the source acknowledge its input only when a checkpoint has completed.";
      case TASK_FAILURE ->
          "have the source go on from exactly the position that it stored, even if it never heard that the checkpoint had completed.";
      case DEATH, STOP ->
          "have the source and its enumerator go on from exactly what they stored, and plan nothing afresh.";
    };
  }

  private static String operatorFix(Condition.Crash crash) {
    if (crash.rescale() != Condition.Rescale.SAME) {
      return "let its operator state be split or merged: every instance gets all of a union state, and any part of a list state.";
    }
    return crash.kind() == Condition.Crash.Kind.ABORTED_CHECKPOINT
        ? "make its results the same whenever a checkpoint begins, and whether or not it completes."
        : "make each checkpoint hold exactly the work that the operator did before it, and read all of that back.";
  }

  private static String sinkFix(Condition.Crash crash) {
    return switch (crash.kind()) {
      case ABORTED_CHECKPOINT ->
          "keep what each checkpoint flushed apart until it is committed, since one can be aborted and the next cover both.";
      case DEATH ->
          "have the sink write or store all that it holds at each checkpoint, since close() is not called when a process dies.";
      case STOP -> "have the sink take over what other instances had stored or begun.";
      case TASK_FAILURE ->
          "commit only what a checkpoint holds, also on restore, and write nothing in close(): Flink calls it in a failure, and then replays.";
      case EARLY_TASK_FAILURE, EARLY_DEATH ->
          "make the sink's writes idempotent or transactional, since the job starts again from its first record.";
    };
  }
}
