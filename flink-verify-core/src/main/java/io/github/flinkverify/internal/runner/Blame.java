package io.github.flinkverify.internal.runner;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.LateEvents;
import io.github.flinkverify.internal.check.Serialization;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Words the finding for a condition that broke a test. */
final class Blame {

  private Blame() {}

  /**
   * The finding for a test that passes one way and fails another. If the failing run shows a deeper
   * cause, the finding names that.
   *
   * @param contrast a sentence that names the condition
   */
  static Finding of(Check check, String contrast, FinishedRun passing, FinishedRun failing) {
    boolean stored =
        check == Check.RECOVERY || check == Check.STATE_BACKEND || check == Check.UPGRADE;
    Optional<Finding> deeper =
        Serialization.behind(failing.observation().plus(passing.observation()), stored)
            .filter(finding -> stored || check == Check.PARALLELISM)
            .or(() -> newlyLate(passing, failing));
    if (deeper.isPresent()) {
      Finding cause = deeper.get();
      return new Finding(
          cause.check(),
          Severity.ERROR,
          cause.operator(),
          cause.count(),
          contrast + "\n" + cause.message());
    }

    List<String> lines = new ArrayList<>(List.of(contrast, "Failure: " + failing.summary()));
    Optional<String> changed = firstChange(passing.observation(), failing.observation());
    lines.add(
        changed
            .map(label -> "The first output to change is that of \"" + label + "\".")
            .orElse(
                "No operator's records changed, so the difference lies in their order or in what a sink did with them."));
    List<Evidence.UnsavedField> unsaved =
        failing.observation().evidence(Evidence.UnsavedField.class);
    for (Evidence.UnsavedField field : unsaved) {
      lines.add(
          "Changed while running, but in no checkpoint: "
              + field.field()
              + " in \""
              + field.operator()
              + "\".");
    }
    lines.add("Fix: " + fix(check, !unsaved.isEmpty(), changed.isEmpty()));
    String operator =
        changed.or(() -> unsaved.stream().map(Evidence::operator).findFirst()).orElse(null);
    return new Finding(check, Severity.ERROR, operator, 1, String.join("\n", lines));
  }

  /** Such as "after a crash 148 of 400 records into the input and a restore at ...". */
  static String crash(Condition.Crash crash, long input) {
    return "after a crash "
        + Words.number(crash.records(input))
        + " of "
        + Words.count(input, "record")
        + " into the input, and a restore "
        + crash.rescale().phrase();
  }

  private static Optional<Finding> newlyLate(FinishedRun passing, FinishedRun failing) {
    return LateEvents.in(passing.observation()).isEmpty()
        ? LateEvents.in(failing.observation()).stream().findFirst()
        : Optional.empty();
  }

  private static Optional<String> firstChange(Observation passing, Observation failing) {
    List<Operator> before = passing.operators();
    List<Operator> after = failing.operators();
    return IntStream.range(0, Math.min(before.size(), after.size()))
        .filter(
            i ->
                before.get(i).outputDigest() != after.get(i).outputDigest()
                    || before.get(i).recordsOut() != after.get(i).recordsOut())
        .mapToObj(i -> before.get(i).label())
        .findFirst();
  }

  private static String fix(Check check, boolean unsavedFields, boolean inSink) {
    return switch (check) {
      case RECOVERY ->
          unsavedFields
              ? "keep what those fields hold in state, or flush it at each checkpoint."
              : inSink
                  ? "have the sink write all that it holds at each checkpoint, and make its writes idempotent or transactional, since a replay repeats them."
                  : "make each checkpoint hold exactly the work done before it: no offset ahead of what was emitted,"
                      + " no union state that every instance adds up, and no write that a replay repeats.";
      case STATE_BACKEND ->
          "write a state's value back with update() or put() after changing it, and do not rely on"
              + " the order of a map state. The heap hands out the stored object, and RocksDB a copy.";
      case PARALLELISM ->
          "key the stream so that related records meet in one instance and stay in order, and keep"
              + " what they share in keyed state. If only the test expects one order of output, relax that.";
      case OBJECT_REUSE ->
          "do not change or keep a record that was received or emitted: make a copy. Or leave object reuse off.";
      case ORDERING ->
          "buffer events in state and handle them from an event-time timer, or handle each order of arrival.";
      default ->
          "keep the meaning of stored state as it was, or run flink-verify:baseline again if the change is intended.";
    };
  }
}
