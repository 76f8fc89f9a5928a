package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.datastream.internal.replay.input.GrownInput;
import io.github.flinkverify.datastream.internal.replay.input.Role;
import io.github.flinkverify.datastream.internal.state.FieldScan;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.spi.observation.GrownState;
import io.github.flinkverify.spi.observation.StateHistory;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Looks for a reason why a state that grows on grown input may not do so in production. */
final class Doubts {
  private static final int RECORDS = 200;
  private static final int LEAST_BYTES = 4;
  private static final int LEAST_ENTRIES = 4;
  private static final int ROUNDS = 256;
  private static final int MOST_EVENTS = 10_000;
  // Each reaches every minute, hour or day.
  private static final List<Duration> PACES =
      List.of(Duration.ofSeconds(45), Duration.ofMinutes(45), Duration.ofHours(18));

  private Doubts() {}

  static GrownState.Doubt about(
      Replay replay, GrowthRun.Curve curve, Set<Role> moving, GrownState.Course course)
      throws Exception {
    boolean byEvents = course == GrownState.Course.STRETCHED || course == GrownState.Course.BUSY;
    if (!byEvents || !GrownState.growsWithoutEnd(curve.points)) {
      return GrownState.Doubt.NONE;
    }
    if (moving.contains(Role.LIKELY_ID)) {
      return GrownState.Doubt.GUESSED_IDS;
    }
    try {
      return isReleasedByRecords(replay, curve)
          ? GrownState.Doubt.LEFT_OPEN
          : levelsOffWithNoPause(replay, curve, moving)
              ? GrownState.Doubt.PAUSES
              : GrownState.Doubt.NONE;
    } catch (Work.Spent | ArithmeticException e) {
      return GrownState.Doubt.NONE;
    }
  }

  /**
   * A map by minute that drops the minute of an hour ago, and no other, is sound if every minute
   * has an event.
   */
  private static boolean levelsOffWithNoPause(
      Replay replay, GrowthRun.Curve curve, Set<Role> moving) throws Exception {
    GrownInput input = replay.input.grown();
    boolean isMap =
        curve.kind != StateHistory.Kind.WINDOW
            && curve.last().size().entries() > curve.last().size().keys();
    for (long period :
        PACES.stream()
            .map(pace -> Math.max(input.period(), input.onGrain(pace.toMillis())))
            .filter(any -> isMap && input.size() * ROUNDS <= MOST_EVENTS)
            .distinct()
            .toList()) {
      try (GrowthRun run = new GrowthRun(replay, List.of(curve.original), moving)) {
        while (run.rounds() < ROUNDS) {
          run.round(period);
        }
        if (run.curves().stream()
            .anyMatch(it ->
                it.id().equals(curve.id())
                    && !GrownState.isGrowing(it.points)
                    && it.last().size().entries()
                        >= it.points.get(0).size().entries() + LEAST_ENTRIES)) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Whether some record makes a state smaller with no timer's help, as an order's end does. If the
   * test leaves some orders open, each repeat adds to them, though in production all may close.
   */
  private static boolean isReleasedByRecords(Replay replay, GrowthRun.Curve curve)
      throws Exception {
    try (JobCopy job = replay.open(List.of(curve.original))) {
      job.holdWatermarks();
      Object operator = job.copy(curve.original).operator();
      StateHistory.Size before = StateHistory.Size.ZERO;
      for (int i = 0; i < Math.min(RECORDS, replay.input.arrivals().size()); i++) {
        replay.input.send(job, i);
        StateScan.Reading reading =
            (curve.kind == StateHistory.Kind.FIELD
                    ? FieldScan.of(operator)
                    : StateScan.of(operator))
                .get(curve.name);
        StateHistory.Size after = reading == null ? StateHistory.Size.ZERO : reading.size();
        // A list is one entry, however many elements it has.
        boolean oneEntryPerKey = curve.last().size().entries() == curve.last().size().keys();
        if (after.entries() < before.entries()
            || (oneEntryPerKey && after.bytes() <= before.bytes() - LEAST_BYTES)) {
          return true;
        }
        before = after;
      }
      return false;
    }
  }
}
