package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.replay.copy.CopyFailure;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.internal.check.production.Forecaster;
import io.github.flinkverify.internal.check.production.Production;
import io.github.flinkverify.internal.check.production.Traffic;
import io.github.flinkverify.spi.observation.GrownState;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.List;
import java.util.Set;

/** Forecasts the size in production of each state whose course the growth trial has found. */
final class ForecastTrial implements ReplayTrial {
  private static final Set<GrownState.Course> BY_EVENTS =
      Set.of(GrownState.Course.STRETCHED, GrownState.Course.BUSY);

  @Override
  public Check check() {
    return Check.STATE_GROWTH;
  }

  @Override
  public boolean applies(JobProbe job, Job observed) {
    return ReplayTrial.super.applies(job, observed)
        && Production.of(job.request().settings()).hasRate();
  }

  @Override
  public void run(Replay replay) throws Exception {
    Production production = Production.of(replay.settings);
    production.budgetOf(replay.observed).ifPresent(replay::report);
    List<GrownState> states =
        replay.reported(GrownState.class).stream()
            .filter(it -> BY_EVENTS.contains(it.course()) && it.kind() != StateHistory.Kind.FIELD)
            // The copy's heap has not applied a limit that the job's own backend would.
            .filter(
                it -> !(it.growsWithoutEnd() && it.retention() == StateHistory.Retention.EXPIRES))
            .toList();
    // Of a long input, only the start is repeated.
    double share =
        (double) replay.input.arrivals().size()
            / Math.max(
                1,
                replay.plan.feeders().stream()
                    .mapToLong(it -> replay.observed.operators().get(it.index()).recordsOut())
                    .sum());
    for (Original original : replay.plan.originals()) {
      Traffic traffic =
          production
              .trafficAt(replay.observed.operators().get(original.index()), replay.observed)
              .orElse(null);
      if (traffic != null && original.canKeep()) {
        forecast(
            replay,
            original,
            states,
            new Traffic(
                traffic.eventsPerSecond(),
                Math.max(1, Math.round(traffic.testEvents() * Math.min(1, share))),
                traffic.keys()));
      }
    }
  }

  private static void forecast(
      Replay replay, Original original, List<GrownState> states, Traffic traffic) throws Exception {
    Forecaster forecaster = new Forecaster(new OverlappingRounds(replay, original), traffic);
    try {
      for (GrownState state : states) {
        if (state.operator().equals(original.label())) {
          replay.report(forecaster.of(state));
        }
      }
    } catch (CopyFailure | Work.Spent | ArithmeticException e) {
      replay.omit(
          Check.STATE_GROWTH,
          original.label(),
          Omission.Cause.INCONCLUSIVE,
          "its copy could not be run at production's pace");
    }
  }
}
