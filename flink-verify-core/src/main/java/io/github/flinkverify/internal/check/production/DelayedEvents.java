package io.github.flinkverify.internal.check.production;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.Tolerance;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operators that would lose events at production's worst delay. */
public final class DelayedEvents {
  private final Production production;
  private final Job job;

  private DelayedEvents(Production production, Job job) {
    this.production = production;
    this.job = job;
  }

  /** The result of {@code late-events}, with what production's facts add to it. */
  public static Result judge(ObservedTest test, Result observed) {
    Production production = Production.of(test.settings());
    production.unmatchedSources(test.observation()).ifPresent(test::note);
    Result result = observed;
    for (Job job : test.observation().jobs()) {
      DelayedEvents events = new DelayedEvents(production, job);
      for (Operator operator : job.operators()) {
        result = events.judge(operator, result);
      }
    }
    return result;
  }

  /** Events that are up to so far behind the newest, and the source's facts that say so. */
  private record Delay(long millis, Facts facts) {}

  private Result judge(Operator operator, Result soFar) {
    Lateness late = operator.lateness();
    Delay delay = late == null ? null : arriving(operator).orElse(null);
    if (late == null || delay == null || tolerance(operator, late).lateEventsAreRead()) {
      return soFar;
    }
    Long allowed = allowed(operator);
    if (allowed == null) {
      return soFar.without(
          List.of(
              Omission.inconclusive(
                      Check.LATE_EVENTS, "the test shows none of the job's own watermarks")
                  .of("against production's delay at \"" + operator.label() + "\"")));
    }
    return delay.millis() <= allowed
        ? soFar
        : soFar.with(List.of(finding(operator, late, delay, allowed)));
  }

  /** The worst delay at an operator. One before it that drops late events shields it from those. */
  private Optional<Delay> arriving(Operator operator) {
    if (operator.inputs().isEmpty()) {
      Facts facts = production.at(operator);
      return Optional.ofNullable(facts.worstDelayMillis()).map(millis -> new Delay(millis, facts));
    }
    return Production.inputsOf(operator, job).stream()
        .flatMap(input ->
            arriving(input)
                .map(delay ->
                    new Delay(
                        Math.min(
                            delay.millis(),
                            Objects.requireNonNullElse(allowed(input), Long.MAX_VALUE)),
                        delay.facts()))
                .stream())
        .max(comparingLong(Delay::millis));
  }

  private @Nullable Long allowed(Operator operator) {
    Lateness late = operator.lateness();
    Long bound = late == null ? null : late.disorder().boundMillis();
    return late == null || bound == null
        ? null
        : Math.max(0, bound)
            + Math.min(tolerance(operator, late).graceMillis(), Long.MAX_VALUE / 2);
  }

  private Tolerance tolerance(Operator operator, Lateness late) {
    return job.evidence().stream()
        .filter(it -> it instanceof Tolerance && it.operator().equals(operator.label()))
        .map(Tolerance.class::cast)
        .max(comparing(Tolerance::lateEventsAreRead).thenComparingLong(Tolerance::graceMillis))
        .orElse(new Tolerance(operator.label(), 0, 0, 0, late.diverted() > 0));
  }

  private Finding finding(Operator operator, Lateness late, Delay delay, long allowed) {
    Tolerance tolerance = tolerance(operator, late);
    RecordedTraffic recording = delay.facts().recording();
    String message =
        "In production, events come up to "
            + Quantities.exactTime(delay.millis())
            + " late, and the job allows "
            + Quantities.exactTime(allowed)
            + ". Nothing reads those that come "
            + late.terms().deadline()
            + ".\n";
    long lost =
        recording == null
            ? 0
            : recording.lost(Math.max(0, requireNonNull(late.disorder().boundMillis())), tolerance);
    if (recording != null) {
      message +=
          "On %s that loses %s%s of %s (%s%%).\n"
              .formatted(
                  recording.name(),
                  tolerance.windowsEveryMillis() == 0 ? "up to " : "",
                  Words.number(lost),
                  Words.count(recording.events(), "event"),
                  Quantities.rounded(100.0 * lost / recording.events()));
    }
    // A watermark that equals the newest timestamp is 1 ms short of allowing no delay.
    long shortOfNone = Objects.equals(late.disorder().boundMillis(), -1L) ? 1 : 0;
    message +=
        "Fix: allow "
            + Words.exactSpan(delay.millis() - allowed + shortOfNone)
            + " more, or "
            + late.terms().alternative()
            + ".";
    return new Finding(
        Check.LATE_EVENTS, Severity.ERROR, operator.label(), Math.max(1, lost), message);
  }
}
