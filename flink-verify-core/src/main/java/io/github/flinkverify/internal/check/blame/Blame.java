package io.github.flinkverify.internal.check.blame;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.lateevents.LateEvents;
import io.github.flinkverify.internal.check.serialization.Serialization;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Rerun;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.StagedFailure;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Words the finding for a condition that broke a test. */
public final class Blame {
  private static final int FRAMES = 8;

  private Blame() {}

  /**
   * The finding for a test that passes one way and fails another. If the failing run shows a deeper
   * cause, the finding names that.
   *
   * @param contrast a sentence that names the condition
   */
  public static Finding of(
      Check check, String contrast, ObservedTest test, ConditionOutcome.Broke broke, String fix) {
    return deeperCause(check, contrast, broke)
        .orElseGet(() -> {
          Optional<String> changed = firstChange(test, broke);
          List<String> lines = symptoms(contrast, test, broke);
          lines.add(
              changed
                  .map(label -> "The first output to change is that of \"" + label + "\".")
                  .orElse(
                      "No operator's records changed, so the difference lies in their order or in what a sink did with them."));
          lines.add("Fix: " + fix);
          return new Finding(
              check, Severity.ERROR, changed.orElse(null), 1, String.join("\n", lines));
        })
        .shownBy(rerun(test, broke));
  }

  /** The failing run, as a report shows it. */
  public static Rerun rerun(ObservedTest test, ConditionOutcome.Broke broke) {
    return rerun(broke.failing(), changes(test, broke));
  }

  static Rerun rerun(FinishedRun run, List<OutputChange> changes) {
    return new Rerun(
        run.observation().jobs().stream()
            .map(job ->
                new Job(
                    job.name(),
                    job.inputRecords(),
                    job.inputDigest(),
                    job.operators(),
                    job.evidence().stream().filter(StagedFailure.class::isInstance).toList()))
            .toList(),
        changes.stream().map(OutputChange::inDetail).toList(),
        run.passed() ? null : Words.withinReason(run.message()));
  }

  /** Another check's fault that the condition only brought out. */
  public static Optional<Finding> deeperCause(
      Check check, String contrast, ConditionOutcome.Broke broke) {
    boolean stored =
        check == Check.RECOVERY || check == Check.STATE_BACKEND || check == Check.UPGRADE;
    return Serialization.behind(
            broke.failing().observation().plus(broke.passing().observation()), stored)
        .filter(finding -> stored || check == Check.PARALLELISM)
        .or(() -> newlyLate(broke))
        .map(cause ->
            new Finding(
                cause.check(),
                Severity.ERROR,
                cause.operator(),
                cause.count(),
                contrast + "\n" + cause.message()));
  }

  /** A finding's first lines: the contrast, the failure, and how the job's output changed. */
  public static List<String> symptoms(
      String contrast, ObservedTest test, ConditionOutcome.Broke broke) {
    List<String> lines =
        new ArrayList<>(List.of(contrast, "Failure: " + broke.failing().summary()));
    Throwable root = Words.rootCause(requireNonNull(broke.failing().failure()));
    if (!(root instanceof AssertionError)) {
      Stream.of(root.getStackTrace()).limit(FRAMES).forEach(frame -> lines.add("    at " + frame));
    }
    changes(test, broke).forEach(change -> lines.addAll(change.lines()));
    return lines;
  }

  private static List<OutputChange> changes(ObservedTest test, ConditionOutcome.Broke broke) {
    Observation failing = broke.failing().observation();
    return hasSteadyOutput(test, broke) && failing.evidence(Evidence.Died.class).isEmpty()
        ? OutputChange.between(broke.passing().observation(), failing)
        : List.of();
  }

  /**
   * The first operator whose output differs. Where it differs in any run, only counts are compared.
   */
  public static Optional<String> firstChange(ObservedTest test, ConditionOutcome.Broke broke) {
    List<Operator> before = broke.passing().observation().operators();
    List<Operator> after = broke.failing().observation().operators();
    int shared = Math.min(before.size(), after.size());
    // Random ids or the time of day in the input would otherwise put the blame on the source.
    boolean sameInput =
        IntStream.range(0, shared)
            .filter(i ->
                before.get(i).inputs().isEmpty()
                    && before.get(i).recordsOut() == after.get(i).recordsOut())
            .allMatch(i -> before.get(i).outputDigest() == after.get(i).outputDigest());
    boolean byContent = sameInput && hasSteadyOutput(test, broke);
    boolean byCount = hasSteadyInput(test, broke);
    return IntStream.range(0, shared)
        .filter(i ->
            (byCount && before.get(i).recordsOut() != after.get(i).recordsOut())
                || (byContent && before.get(i).outputDigest() != after.get(i).outputDigest()))
        .mapToObj(i -> before.get(i).label())
        .findFirst();
  }

  private static boolean hasSteadyOutput(ObservedTest test, ConditionOutcome.Broke broke) {
    return OutputChange.between(test.observation(), broke.passing().observation()).isEmpty()
        || OutputChange.between(test.observation(), broke.failing().observation()).isEmpty();
  }

  private static boolean hasSteadyInput(ObservedTest test, ConditionOutcome.Broke broke) {
    return test.observation().longestInput() == broke.passing().observation().longestInput();
  }

  private static Optional<Finding> newlyLate(ConditionOutcome.Broke broke) {
    return LateEvents.in(broke.passing().observation()).isEmpty()
        ? LateEvents.in(broke.failing().observation()).stream().findFirst()
        : Optional.empty();
  }
}
