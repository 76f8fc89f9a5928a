package io.github.flinkverify.internal.check.lateevents;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.production.DelayedEvents;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.FatalStraggler;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;

/** Records that an operator discarded for being late. */
public final class LateEvents implements Checker {

  @Override
  public String id() {
    return Check.LATE_EVENTS.id();
  }

  @Override
  public Depth depth() {
    return Depth.QUICK;
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    return DelayedEvents.judge(test, Result.ofOperators(id(), run, in(run)))
        .with(run.evidence(FatalStraggler.class).stream().map(LateEvents::finding).toList());
  }

  /** One finding for each operator that dropped any. */
  public static List<Finding> in(Observation run) {
    List<Finding> findings = new ArrayList<>();
    for (Operator operator : run.operators()) {
      Lateness late = operator.lateness();
      if (late != null && late.dropped() > 0) {
        findings.add(
            new Finding(
                Check.LATE_EVENTS,
                Severity.ERROR,
                operator.label(),
                late.dropped(),
                message(late)));
      }
    }
    return findings;
  }

  private static Finding finding(FatalStraggler straggler) {
    String message =
        "One late event kills the job.\n"
            + "A copy of the job was given the test's "
            + straggler.record()
            + " at "
            + Words.time(straggler.timestamp())
            + " last, when the watermark stood at "
            + Words.time(straggler.watermark())
            + ".\nFailure: "
            + straggler.thrown().describe()
            + "\nFix: compare each event's timestamp with currentWatermark() before using state that a timer clears, and drop a late one or send it to a side output.";
    return new Finding(Check.LATE_EVENTS, Severity.ERROR, straggler.operator(), 1, message);
  }

  private static String message(Lateness late) {
    List<String> lines = new ArrayList<>();
    lines.add(
        (late.exact() ? "" : "At least ")
            + Words.number(late.dropped())
            + " of "
            + Words.count(late.events(), "event")
            + " arrived "
            + (late.dropped() == 1
                ? late.terms().deadline().replace("their", "its")
                : late.terms().deadline())
            + (late.dropped() == 1 ? ", and was dropped." : ", and were dropped.")
            + (late.exact() ? "" : " The engine shows only this lower bound."));
    for (Lateness.Dropped dropped : late.worst()) {
      lines.add(
          (lines.size() == 1 ? "Worst: " : "Also: ")
              + dropped.record()
              + " at "
              + Words.time(dropped.timestamp())
              + ", when the watermark stood at "
              + Words.time(dropped.watermark())
              + ".");
    }
    lines.add("Fix: " + fix(late.disorder(), late.terms().alternative()));
    return String.join("\n", lines);
  }

  private static String fix(Disorder disorder, String alternative) {
    Disorder.Outlier outlier = disorder.outlier();
    if (outlier != null) {
      boolean ahead = outlier.timestamp() > outlier.nearest();
      return "one timestamp is far from all others: "
          + outlier.record()
          + " at "
          + Words.time(outlier.timestamp())
          + (ahead
              ? " dragged the watermark past the rest, which end at "
              : " lies long before the rest, which start at ")
          + Words.time(outlier.nearest())
          + ". Filter out such timestamps before watermarks are assigned.";
    }
    Long bound = disorder.boundMillis();
    long delay = disorder.worstDelayMillis();
    String behind = "events ran up to " + Words.exactSpan(delay) + " behind";
    if (bound == null) {
      return (delay > 0 ? behind + ". " : "")
          + "If the job must keep such events, hold the watermark back further, or "
          + alternative
          + ". If the test sends them on purpose, mark it @Allow.";
    }
    if (bound < -1) {
      return "the watermark ran "
          + Words.span(-1 - bound)
          + " ahead of the newest event. Derive it from the events' timestamps, not from the clock.";
    }
    if (bound == -1 && delay == 0) {
      return "the watermark equals the newest timestamp, which rules out any more events in that"
          + " millisecond. Emit it 1 ms lower.";
    }
    if (delay <= bound) {
      return "the events were within the job's bound of "
          + Words.exactSpan(bound)
          + " at their source, and fell behind on the way: an input had been marked idle, or an"
          + " operator emitted them after their watermark. Keep them ahead of it, or "
          + alternative
          + ".";
    }
    return behind
        + ", and the job allows "
        + Words.exactSpan(Math.max(0, bound))
        + ". Raise that, or "
        + alternative
        + ".";
  }
}
