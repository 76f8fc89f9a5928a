package io.github.flinkverify.internal.check.production;

import io.github.flinkverify.spi.observation.Forecast;
import io.github.flinkverify.spi.observation.GrownState;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out the size of an operator's states in production, from short runs of a copy.
 *
 * <p>A million keys are many times the test's few, each as busy as in production. An hour of
 * production is too many events to send, so the copy is fed at two slower paces at which its state
 * does level off, and the line through those two sizes is followed to the real pace.
 */
public final class Forecaster {
  private static final int SLOWER = 8;
  private static final int SECOND_PACE = 4;
  private static final int HORIZONS = 4;
  private static final double LONGEST_RUN = 4_000.0 * Forecast.DAY;
  // Sampling misses a little of each peak. A difference below this must not be multiplied.
  private static final double NOISE = 1.2;
  private static final PacedCopy.Peaks EMPTY =
      new PacedCopy.Peaks(StateHistory.Size.ZERO, StateHistory.Size.ZERO);

  private final PacedCopy copy;
  private final Traffic traffic;
  private final double fastest;
  private final PacedCopy.Fresh fresh;
  private final Map<List<Object>, Map<String, PacedCopy.Peaks>> runs = new HashMap<>();

  /**
   * Forecasts for traffic whose {@code testEvents} are those of one repeat.
   *
   * @param mayOverlap false for a job that needs each repeat to end before the next starts
   */
  public Forecaster(PacedCopy copy, Traffic traffic, boolean mayOverlap) {
    fastest = mayOverlap ? 0 : (double) copy.repeatMillis();
    this.copy = copy;
    this.traffic = traffic;
    fresh = traffic.keys() == 0 ? PacedCopy.Fresh.ALL_IDS : PacedCopy.Fresh.PASSING_IDS;
  }

  /** The forecast for a state whose course over years is known. */
  public Forecast of(GrownState state) throws Exception {
    long testKeys = keysThatProductionMultiplies(state);
    double scale = testKeys == 0 ? 1 : (double) traffic.keys() / testKeys;
    double target = traffic.millisPerTest() * scale;
    double every = Math.max(target, fastest);
    while (!isSettled(state, every) && span(every) < LONGEST_RUN) {
      every *= SLOWER;
    }
    double level = 0;
    double perMilli = 0;
    if (levelsOff(state, every)) {
      level =
          every == target
              ? levelAt(state, target)
              : atPace(target, every, late(state, every), late(state, every * SECOND_PACE));
    } else if (state.growsWithoutEnd()) {
      perMilli =
          every == target
              ? growth(state, target)
              : atPace(target, every, growth(state, every), growth(state, every * SECOND_PACE));
    } else {
      // It has a limit that takes more events to reach than a run has.
      level = state.curve().stream().mapToLong(point -> point.size().bytes()).max().orElse(0);
    }
    return new Forecast(
        state.operator(),
        state.state(),
        traffic.eventsPerSecond(),
        testKeys == 0 ? 0 : traffic.keys(),
        scale * level,
        state.horizonMillis(),
        scale * perMilli * Forecast.DAY);
  }

  /** The keys that the test gives a state, or 0 if the stated number is not about its keys. */
  private long keysThatProductionMultiplies(GrownState state) throws Exception {
    boolean keyed =
        state.kind() != StateHistory.Kind.OPERATOR && state.kind() != StateHistory.Kind.BROADCAST;
    if (traffic.keys() == 0 || !keyed) {
      return 0;
    }
    // So dense that many repeats are in the state at once.
    double every = Math.max(fastest, (double) HORIZONS * copy.repeatMillis() / copy.repeats());
    long same = peaks(state, every, PacedCopy.Fresh.NO_IDS).late().keys();
    boolean passing = peaks(state, every, PacedCopy.Fresh.PASSING_IDS).late().keys() > NOISE * same;
    boolean few =
        copy.hasLastingIds()
            && peaks(state, every, PacedCopy.Fresh.ALL_IDS).late().keys() <= NOISE * same;
    return passing || few ? 0 : same;
  }

  private boolean isSettled(GrownState state, double every) throws Exception {
    return span(every) >= (double) HORIZONS * (state.horizonMillis() + copy.repeatMillis())
        && (state.growsWithoutEnd() || levelsOff(state, every));
  }

  private boolean levelsOff(GrownState state, double every) throws Exception {
    return late(state, every) <= NOISE * peaks(state, every, fresh).early().bytes();
  }

  // Keys that come more seldom than they are released are not all there at once, as the test's few
  // are.
  private double levelAt(GrownState state, double every) throws Exception {
    double horizon = Math.max(fastest, (double) state.horizonMillis());
    boolean released = state.horizonMillis() > 0 && every > horizon && !state.growsWithoutEnd();
    return released ? late(state, horizon) * horizon / every : late(state, every);
  }

  private double growth(GrownState state, double every) throws Exception {
    return (late(state, every) - peaks(state, every, fresh).early().bytes()) / (span(every) / 2);
  }

  /** A value at the target pace, from those at a slower pace and at one that is slower again. */
  private static double atPace(double target, double every, double value, double slowerValue) {
    double fromPace =
        value <= NOISE * slowerValue ? 0 : (value - slowerValue) * SECOND_PACE / (SECOND_PACE - 1);
    return value + fromPace * (every / target - 1);
  }

  private double span(double every) {
    return every * copy.repeats();
  }

  private double late(GrownState state, double every) throws Exception {
    return (double) peaks(state, every, fresh).late().bytes();
  }

  private PacedCopy.Peaks peaks(GrownState state, double every, PacedCopy.Fresh ids)
      throws Exception {
    Map<String, PacedCopy.Peaks> run = runs.get(List.of(every, ids));
    if (run == null) {
      run = copy.run(every, ids);
      runs.put(List.of(every, ids), run);
    }
    return run.getOrDefault(state.state(), EMPTY);
  }
}
