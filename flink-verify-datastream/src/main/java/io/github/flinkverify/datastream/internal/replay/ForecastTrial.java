package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.replay.copy.CopyFailure;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.internal.check.production.Forecaster;
import io.github.flinkverify.internal.check.production.Production;
import io.github.flinkverify.internal.check.production.Traffic;
import io.github.flinkverify.spi.observation.Forecast;
import io.github.flinkverify.spi.observation.GrownState;
import io.github.flinkverify.spi.observation.GrowthTried;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
            new Traffic(
                traffic.eventsPerSecond(),
                Math.max(1, Math.round(traffic.testEvents() * Math.min(1, share))),
                traffic.keys()));
      }
    }
  }

  private static void forecast(Replay replay, Original original, Traffic traffic) throws Exception {
    for (boolean mayOverlap : List.of(true, false)) {
      Forecaster forecaster =
          new Forecaster(new OverlappingRounds(replay, original), traffic, mayOverlap);
      List<Forecast> forecasts = new ArrayList<>();
      try {
        for (GrownState state : statesOf(replay, original)) {
          forecasts.add(forecaster.of(state));
        }
        forecasts.forEach(replay::report);
        return;
      } catch (CopyFailure | Work.Spent | ArithmeticException e) {
        // A job may insist on the order of its sequence numbers. With no forecast, a budget is
        // listed as not checked.
      }
    }
  }

  private static List<GrownState> statesOf(Replay replay, Original original) {
    if (!replay.reported(GrowthTried.class).contains(new GrowthTried(original.label(), true))) {
      return List.of();
    }
    Map<String, GrownState> states = new LinkedHashMap<>();
    replay.reported(GrownState.class).stream()
        .filter(it ->
            it.operator().equals(original.label()) && it.course() != GrownState.Course.SILENCE)
        .forEach(it -> states.put(it.state(), it));
    // One that is empty between any two rounds has no curve, and fills up once they overlap.
    for (StateHistory seen : replay.observed.operators().get(original.index()).states()) {
      states.putIfAbsent(
          seen.name(),
          new GrownState(
              original.label(),
              seen.name(),
              seen.kind(),
              seen.retention(),
              GrownState.Course.STRETCHED,
              List.of(),
              0,
              true,
              new GrownState.Input(0, List.of(), GrownState.Doubt.NONE, List.of()),
              seen.remedy()));
    }
    return states.values().stream()
        .filter(it -> BY_EVENTS.contains(it.course()) && it.kind() != StateHistory.Kind.FIELD)
        // The copy's heap has not applied a limit that the job's own backend would.
        .filter(it -> !(it.growsWithoutEnd() && it.retention() == StateHistory.Retention.EXPIRES))
        .toList();
  }
}
