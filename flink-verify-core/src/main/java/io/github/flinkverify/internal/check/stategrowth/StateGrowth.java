package io.github.flinkverify.internal.check.stategrowth;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.production.StateForecasts;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.GrownState;
import io.github.flinkverify.spi.observation.GrowthTried;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.observation.TimersPending;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** State that nothing will release: on the test's own input, or on input that is grown from it. */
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
    return StateForecasts.judge(
        test,
        Result.ofOperators(
            id(), run, UnreleasedState.over(in(run, test.declaration().boundedKeys()), test)));
  }

  @Override
  public List<Finding> afterReruns(ObservedTest test) {
    return CheckpointGrowth.in(test);
  }

  @Override
  public List<Omission> missedByReruns(ObservedTest test) {
    return CheckpointGrowth.unmeasured(test);
  }

  // Growing state is a fault, but it is never why an assertion failed.
  @Override
  public boolean explainsFailure() {
    return false;
  }

  public static List<Finding> in(Observation run, Set<String> boundedKeys) {
    List<Finding> findings = new ArrayList<>();
    for (Job job : run.jobs()) {
      for (Operator operator : job.operators()) {
        boolean bounded = boundedKeys.stream().anyMatch(operator::isCalled);
        List<Evidence> own =
            job.evidence().stream().filter(it -> it.operator().equals(operator.label())).toList();
        of(
                operator,
                own,
                run.omissions(Check.STATE_GROWTH.id()),
                bounded || StateForecasts.limitsKeys(own))
            .stream()
            .filter(it -> !findings.contains(it))
            .forEach(findings::add);
      }
    }
    return findings;
  }

  private static Collection<Finding> of(
      Operator operator, List<Evidence> evidence, List<Omission> omissions, boolean bounded) {
    List<GrownState> grown =
        evidence.stream().filter(GrownState.class::isInstance).map(GrownState.class::cast).toList();
    boolean wasGrown = evidence.contains(new GrowthTried(operator.label(), true));
    boolean leftOut =
        omissions.stream().anyMatch(it -> it.covers("for \"" + operator.label() + "\""));
    Map<String, Finding> byState = new LinkedHashMap<>();
    for (StateHistory observed : operator.states()) {
      Optional<StateHistory> state =
          evidence.contains(new TimersPending(operator.label()))
              ? afterPendingTimers(observed, grown)
              : Optional.of(observed);
      state
          .flatMap(it -> growth(it, bounded))
          .ifPresent(growth -> {
            boolean certain =
                growth.longEnough() && growth.cause() == Growth.Cause.KEY_FOR_MOST_EVENTS;
            // The shape of the test's own curve is the last resort, and only an engine that
            // grows no input has no other.
            if (certain || !(wasGrown || leftOut)) {
              byState.put(
                  observed.name(), finding(operator, state.get(), growth, growth.longEnough()));
            } else if (!wasGrown && growth.longEnough()) {
              byState.put(observed.name(), finding(operator, state.get(), growth, false));
            }
          });
    }
    for (GrownState state : grown) {
      // A field that a checkpoint stores is reported as that state.
      if (state.kind() != StateHistory.Kind.FIELD
          || grown.stream()
              .noneMatch(it -> it.kind() == StateHistory.Kind.OPERATOR && it.growsWithoutEnd())) {
        EndlessGrowth.finding(state, bounded)
            .ifPresent(finding ->
                byState.merge(
                    state.state(),
                    finding,
                    (own, later) -> own.severity() == Severity.ERROR ? own : later));
      }
    }
    byState.replaceAll((name, finding) ->
        StateForecasts.restate(
            finding,
            name,
            evidence,
            grown.stream().anyMatch(it -> it.state().equals(name) && it.farEnough())));
    return byState.values();
  }

  /** A history without the share that a copy's timers released, if a copy's have fired. */
  private static Optional<StateHistory> afterPendingTimers(
      StateHistory state, List<GrownState> grown) {
    return grown.stream()
        .filter(it -> it.course() == GrownState.Course.SILENCE && it.state().equals(state.name()))
        .findFirst()
        .map(silence -> {
          double share =
              Math.min(
                  1,
                  (double) silence.last().size().entries()
                      / Math.max(1, silence.curve().get(0).size().entries()));
          StateHistory.Size left = state.unreleased();
          return new StateHistory(
              state.name(),
              state.kind(),
              state.retention(),
              state.curves(),
              new StateHistory.Size(
                  Math.round(left.keys() * share),
                  Math.round(left.entries() * share),
                  Math.round(left.bytes() * share)),
              state.remedy());
        });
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

  private static Finding finding(
      Operator operator, StateHistory state, Growth growth, boolean certain) {
    StateHistory.Size left = state.unreleased();
    String how =
        switch (growth.cause()) {
          case SAME_KEYS -> left.keys() == 0 ? "" : ", under the same keys";
          case KEY_FOR_MOST_EVENTS -> ", with a new key for most events";
          case KEY_FOR_SOME_EVENTS -> ", with a steady flow of new keys";
        };
    String message =
        String.format(
            Locale.ROOT,
            "%s grows by %.1f bytes per event%s, and nothing releases it.\n"
                + "After %s, the last watermark and all pending timers, it still holds %s.\n"
                + "%sFix: %s",
            subject(state.kind(), state.name()),
            growth.bytesPerEvent(),
            how,
            Words.count(growth.events(), "event"),
            amount(left),
            certain ? "" : "The input is too short to tell whether it levels off.\n",
            remedy(state.remedy(), growth.cause() != Growth.Cause.SAME_KEYS));
    return new Finding(
        Check.STATE_GROWTH,
        certain ? Severity.ERROR : Severity.WARNING,
        operator.label(),
        left.entries(),
        message);
  }

  static String subject(StateHistory.Kind kind, String name) {
    String what =
        switch (kind) {
          case KEYED -> "Keyed state";
          case WINDOW -> "Window state";
          case OPERATOR -> "Operator state";
          case BROADCAST -> "Broadcast state";
          case TIMERS -> "The timer queue";
          case FIELD -> "The field";
        };
    return what + " \"" + name + "\"";
  }

  static String amount(StateHistory.Size size) {
    return Words.count(size.entries(), "entry")
        + (size.keys() == 0 ? "" : " under " + Words.count(size.keys(), "key"))
        + ", in "
        + Words.count(size.bytes(), "byte");
  }

  static String remedy(String remedy, boolean newKeys) {
    return (remedy.endsWith(".") ? remedy : remedy + ".")
        + (newKeys ? " If the keys are limited, mark the test @BoundedKeys." : "");
  }
}
