package io.github.flinkverify.datastream.internal.replay;

import static java.util.Comparator.comparingLong;

import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.input.GrownInput;
import io.github.flinkverify.datastream.internal.replay.input.Role;
import io.github.flinkverify.datastream.internal.replay.input.Round;
import io.github.flinkverify.datastream.internal.state.Expiry;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.internal.check.production.PacedCopy;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Sends a copy many rounds of the input at once, each record at its own time, so that what lies
 * between the records of a round stays as in the test.
 */
final class OverlappingRounds implements PacedCopy {
  private static final int EVENTS = 12_000;
  private static final int FEWEST_ROUNDS = 128;
  private static final int SAMPLES = 48;
  // Steps of this size never fall in with the ends of a window.
  private static final double GOLDEN_RATIO = 0.6180339887;

  private final Replay replay;
  private final Original original;
  private final GrownInput input;

  /** A record of a round, and when it comes. */
  private record Due(long time, long round, int index) {}

  OverlappingRounds(Replay replay, Original original) {
    this.replay = replay;
    this.original = original;
    input = replay.input.grown();
  }

  @Override
  public int repeats() {
    return Math.max(FEWEST_ROUNDS, EVENTS / input.size());
  }

  @Override
  public long repeatMillis() {
    return input.period();
  }

  @Override
  public boolean hasLastingIds() {
    return input.roles().contains(Role.LASTING_ID);
  }

  @Override
  public Map<String, Peaks> run(double everyMillis, Fresh fresh) throws Exception {
    Set<Role> moving =
        switch (fresh) {
          case NO_IDS -> Set.of(Role.TIME, Role.COUNTER);
          case PASSING_IDS -> Set.of(Role.TIME, Role.COUNTER, Role.PASSING_ID);
          case ALL_IDS ->
              Set.of(Role.TIME, Role.COUNTER, Role.PASSING_ID, Role.LASTING_ID, Role.LIKELY_ID);
        };
    PriorityQueue<Due> due =
        new PriorityQueue<>(
            comparingLong(Due::time).thenComparingLong(Due::round).thenComparingInt(Due::index));
    IntStream.range(0, input.size())
        .forEach(index -> due.add(new Due(input.offset(index), 0, index)));
    Map<String, Peaks> peaks = new HashMap<>();
    try (JobCopy job = replay.open(List.of(original))) {
      for (double share : sampleShares()) {
        while (due.element().time() <= share * everyMillis * repeats()) {
          Due next = due.remove();
          replay.input.sendAmongOthers(
              job,
              next.index(),
              new Round(next.round(), next.time() - input.offset(next.index()), moving));
          due.add(
              new Due(
                  (long) ((next.round() + 1) * everyMillis) + input.offset(next.index()),
                  next.round() + 1,
                  next.index()));
        }
        job.checkpoint();
        sample(job, share <= 0.5, peaks);
      }
    }
    return peaks;
  }

  private void sample(JobCopy job, boolean early, Map<String, Peaks> peaks) throws Exception {
    for (OperatorCopy copy : job.copies()) {
      if (copy.original().index() == original.index()) {
        Expiry.purge(copy.operator(), job.now());
        StateScan.of(copy.operator())
            .forEach((name, reading) ->
                peaks.merge(
                    name,
                    early
                        ? new Peaks(reading.size(), StateHistory.Size.ZERO)
                        : new Peaks(StateHistory.Size.ZERO, reading.size()),
                    (before, now) ->
                        new Peaks(
                            larger(before.early(), now.early()),
                            larger(before.late(), now.late()))));
      }
    }
  }

  private static StateHistory.Size larger(StateHistory.Size one, StateHistory.Size other) {
    return new StateHistory.Size(
        Math.max(one.keys(), other.keys()),
        Math.max(one.entries(), other.entries()),
        Math.max(one.bytes(), other.bytes()));
  }

  /**
   * When to measure, as shares of the run: in its middle, at its end, and unevenly from its first
   * quarter on.
   */
  private static double[] sampleShares() {
    return DoubleStream.concat(
            DoubleStream.of(0.5, 1),
            IntStream.range(0, SAMPLES)
                .mapToDouble(i -> 0.25 + 0.75 * (i + (double) i * i * GOLDEN_RATIO % 1) / SAMPLES))
        .sorted()
        .toArray();
  }
}
