package io.github.flinkverify.internal.check.stategrowth;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.GrownState;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.text.Words;
import java.util.Locale;
import java.util.Optional;

/** Judges and words a state that never levels off on grown input. */
final class EndlessGrowth {
  private EndlessGrowth() {}

  static Optional<Finding> finding(GrownState state, boolean boundedKeys) {
    if (!state.growsWithoutEnd() || state.retention() == StateHistory.Retention.EXPIRES) {
      return Optional.empty();
    }
    boolean newKeys = state.gainsKeys();
    boolean field = state.kind() == StateHistory.Kind.FIELD;
    boolean byIds = !state.input().freshIds().isEmpty();
    if (newKeys
        ? boundedKeys
        : state.retention() == StateHistory.Retention.LIMITED_PER_KEY
            || (field && byIds && boundedKeys)) {
      return Optional.empty();
    }
    // An entry of broadcast state counts as a key, but one that only time or a version makes new is
    // certain to come.
    boolean certain =
        state.farEnough()
            && !field
            && state.input().doubt() == GrownState.Doubt.NONE
            && (!newKeys || (state.kind() == StateHistory.Kind.BROADCAST && !byIds));
    String message =
        StateGrowth.subject(state.kind(), state.state())
            + " "
            + growth(state)
            + "\n"
            + evidence(state)
            + (state.farEnough()
                ? ""
                : "\nIt could not be followed far enough to rule out a limit.")
            + doubt(state.input().doubt())
            + "\nFix: "
            + StateGrowth.remedy(state.remedy(), newKeys);
    return Optional.of(
        new Finding(
            Check.STATE_GROWTH,
            certain ? Severity.ERROR : Severity.WARNING,
            state.operator(),
            state.last().size().entries(),
            message));
  }

  private static String growth(GrownState state) {
    GrownState.Point half = state.half();
    GrownState.Point last = state.last();
    double bytes = last.size().bytes() - half.size().bytes();
    String perEvent =
        state.kind() == StateHistory.Kind.FIELD
            ? "grows with the input"
            : String.format(
                Locale.ROOT,
                "grows by %.1f bytes per event",
                bytes / Math.max(1, last.events() - half.events()));
    String keys =
        last.size().keys() == 0 || state.kind() == StateHistory.Kind.BROADCAST
            ? ""
            : ", under the same keys";
    return switch (state.course()) {
      case CHECKPOINTS -> "grows with each checkpoint, even while no event comes.";
      case RESTORES -> "grows with each restore, even while no event comes.";
      case BUSY ->
          perEvent
              + keys
              + ". Each event renews the time to live or timer of "
              + Words.span(state.horizonMillis())
              + " that would release it, so a key that stays busy never loses any.";
      default ->
          perEvent
              + (state.gainsKeys()
                  ? ", with each new key, and nothing releases a key."
                  : keys + ", and never levels off.");
    };
  }

  private static String doubt(GrownState.Doubt doubt) {
    return switch (doubt) {
      case NONE -> "";
      case GUESSED_IDS -> "\nOnly their shape says that those values are ids.";
      case LEFT_OPEN ->
          "\nSome records do release it, so it leaks only if production, like the test, leaves others open for good.";
      case PAUSES ->
          "\nIt levels off while a key's events come with no pause, so it leaks only by what a pause makes it skip.";
    };
  }

  private static String evidence(GrownState state) {
    GrownState.Point last = state.last();
    GrownState.Input input = state.input();
    String records = "the test's " + Words.count(input.records(), "record");
    String held =
        " it held "
            + (state.kind() == StateHistory.Kind.FIELD
                ? Words.count(last.size().entries(), "element")
                : StateGrowth.amount(last.size()))
            + ".";
    if (state.course() == GrownState.Course.CHECKPOINTS
        || state.course() == GrownState.Course.RESTORES) {
      return "After "
          + records
          + " and "
          + (state.course() == GrownState.Course.RESTORES
              ? Words.count(last.step() - 1, "restore")
              : Words.count(last.step(), "checkpoint"))
          + held;
    }
    return "A copy of the operator was given "
        + records
        + " "
        + Words.number(last.step())
        + " times, each time later"
        + (input.freshIds().isEmpty()
            ? ""
            : " and with fresh ids (" + String.join(", ", input.freshIds()) + ")")
        + ". After "
        + Words.count(last.events(), "event")
        + " over "
        + Words.span(last.millis())
        + held
        + input.examples().stream()
            .map(record -> "\n  " + record)
            .collect(joining("", "\nThe input went on with:", ""));
  }
}
