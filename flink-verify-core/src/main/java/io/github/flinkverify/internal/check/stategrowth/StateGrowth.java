package io.github.flinkverify.internal.check.stategrowth;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.observation.TimersPending;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** State that nothing will release, and that is still growing when the input ends. */
public final class StateGrowth implements Checker {

  @Override
  public String id() {
    return Check.STATE_GROWTH.id();
  }

  @Override
  public Depth depth() {
    return Depth.QUICK;
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    return Result.ofOperators(
        id(), run, UnreleasedState.over(in(run, test.declaration().boundedKeys()), test));
  }

  // Growing state is a fault, but it is never why an assertion failed.
  @Override
  public boolean explainsFailure() {
    return false;
  }

  public static List<Finding> in(Observation run, Set<String> boundedKeys) {
    List<Finding> findings = new ArrayList<>();
    for (Operator operator : run.operators()) {
      boolean bounded =
          boundedKeys.contains(operator.label()) || boundedKeys.contains(operator.name());
      if (run.evidence(TimersPending.class).contains(new TimersPending(operator.label()))) {
        continue;
      }
      for (StateHistory state : operator.states()) {
        growth(state, bounded).ifPresent(growth -> findings.add(finding(operator, state, growth)));
      }
    }
    return findings;
  }

  private static Optional<Growth> growth(StateHistory state, boolean boundedKeys) {
    if (state.retention() == StateHistory.Retention.EXPIRES) {
      return Optional.empty();
    }
    boolean sameKeys = state.retention() == StateHistory.Retention.UNLIMITED;
    return state.curves().stream()
        .filter(curve -> !curve.isEmpty())
        .flatMap(curve -> Growth.of(curve, state.unreleased(), sameKeys, !boundedKeys).stream())
        .min(comparing((Growth growth) -> !growth.longEnough()));
  }

  private static Finding finding(Operator operator, StateHistory state, Growth growth) {
    StateHistory.Size left = state.unreleased();
    String what =
        switch (state.kind()) {
          case KEYED -> "Keyed state";
          case WINDOW -> "Window state";
          case OPERATOR -> "Operator state";
          case BROADCAST -> "Broadcast state";
          case TIMERS -> "The timer queue";
        };
    String how =
        switch (growth.cause()) {
          case SAME_KEYS -> left.keys() == 0 ? "" : ", under the same keys";
          case KEY_FOR_MOST_EVENTS -> ", with a new key for most events";
          case KEY_FOR_SOME_EVENTS -> ", with a steady flow of new keys";
        };
    String message =
        String.format(
            Locale.ROOT,
            "%s \"%s\" grows by %.1f bytes per event%s, and nothing releases it.\n"
                + "After %s, the last watermark and all pending timers, it still holds %s%s, in %s.\n"
                + "%sFix: %s%s",
            what,
            state.name(),
            growth.bytesPerEvent(),
            how,
            Words.count(growth.events(), "event"),
            Words.count(left.entries(), "entry"),
            left.keys() == 0 ? "" : " under " + Words.count(left.keys(), "key"),
            Words.count(left.bytes(), "byte"),
            growth.longEnough() ? "" : "The input is too short to tell whether it levels off.\n",
            state.remedy().endsWith(".") ? state.remedy() : state.remedy() + ".",
            growth.cause() == Growth.Cause.SAME_KEYS
                ? ""
                : " If the keys are limited, mark the test @BoundedKeys.");
    Severity severity = growth.longEnough() ? Severity.ERROR : Severity.WARNING;
    return new Finding(Check.STATE_GROWTH, severity, operator.label(), left.entries(), message);
  }
}
