package io.github.flinkverify.internal.check.stategrowth;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.stream.Stream;

/**
 * The state of a source or a sink that is larger in each checkpoint. Invented records never reach
 * those.
 */
final class CheckpointGrowth {
  private static final int ENOUGH_CHECKPOINTS = 3;

  private CheckpointGrowth() {}

  /** The findings from the first rerun that took enough checkpoints. */
  static List<Finding> in(ObservedTest test) {
    Stream<Evidence.CheckpointSizes> growing =
        measured(test)
            .filter(it -> !test.declaration().hasBoundedKeys(it.operator()))
            .filter(it -> !it.emptiedAtEnd() && grows(it.sizes()))
            // A source rightly holds its first few records until it hears that a checkpoint is
            // complete.
            .filter(it -> it.sink() || test.observation().longestInput() >= Growth.ENOUGH_EVENTS);
    return Finding.firstOfEach(
        growing,
        Evidence::operator,
        it -> finding(it, test.observation().longestInput() >= Growth.ENOUGH_EVENTS));
  }

  /** The sources and sinks with state of which no rerun took a checkpoint. */
  static List<Omission> unmeasured(ObservedTest test) {
    return test.observation().evidence(Evidence.HoldsConnectorState.class).stream()
        .map(Evidence::operator)
        .filter(operator -> measured(test).noneMatch(it -> it.operator().equals(operator)))
        .map(operator ->
            Omission.unsupported(
                    Check.STATE_GROWTH,
                    "a connector's state shows only at the checkpoints that recovery takes")
                .of("for \"" + operator + "\""))
        .toList();
  }

  private static Stream<Evidence.CheckpointSizes> measured(ObservedTest test) {
    return test.passedReruns().stream()
        .flatMap(run -> run.observation().evidence(Evidence.CheckpointSizes.class).stream());
  }

  // A number that gains a digit also grows, but by far less than a byte for each event.
  private static boolean grows(List<StateHistory.Sample> sizes) {
    int steps = 0;
    for (int i = 1; i < sizes.size(); i++) {
      long events = sizes.get(i).events() - sizes.get(i - 1).events();
      long bytes = sizes.get(i).size().bytes() - sizes.get(i - 1).size().bytes();
      if (bytes < Math.max(0, events)) {
        return false;
      }
      steps += bytes > 0 ? 1 : 0;
    }
    return steps >= ENOUGH_CHECKPOINTS - 1;
  }

  private static Finding finding(Evidence.CheckpointSizes state, boolean longEnough) {
    StateHistory.Sample last = state.sizes().get(state.sizes().size() - 1);
    String message =
        "The state of its "
            + state.holder()
            + " is larger in each checkpoint, and nothing releases it.\n"
            + state.sizes().stream()
                .map(it ->
                    Words.count(it.size().bytes(), "byte")
                        + " after "
                        + Words.count(it.events(), "event"))
                .collect(joining(", ", "It took ", ".\n"))
            + (longEnough ? "" : "The input is too short to tell whether it levels off.\n")
            + "Fix: store only what a restore needs, remove entries once they are handled, and replace the stored list in place of adding to it.";
    return new Finding(
        Check.STATE_GROWTH,
        longEnough ? Severity.ERROR : Severity.WARNING,
        state.operator(),
        last.size().entries(),
        message);
  }
}
