package io.github.flinkverify.datastream.internal.replay;

import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.datastream.internal.replay.input.Role;
import io.github.flinkverify.datastream.internal.replay.input.Round;
import io.github.flinkverify.datastream.internal.state.Expiry;
import io.github.flinkverify.datastream.internal.state.FieldScan;
import io.github.flinkverify.datastream.internal.state.PendingTimers;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.spi.observation.GrownState;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.streaming.api.TimeDomain;

/**
 * Sends round after round of grown input to copies of some operators, and follows the size of their
 * states.
 */
final class GrowthRun implements AutoCloseable {
  private static final int SAMPLES_PER_DOUBLING = 4;
  private static final int RECORDS_SHOWN = 3;
  private static final long MOST_INPUT = 256 << 20;
  private static final long MOST_STATE = 16 << 20;

  private final Replay replay;
  private final Set<Role> moving;
  private final JobCopy job;
  private final Set<Integer> measured;
  private final Map<List<Object>, Curve> curves = new LinkedHashMap<>();
  private final Map<Integer, Long> timerLeads = new HashMap<>();
  private final Map<Integer, Long> firstWatermarks = new HashMap<>();
  private final Map<Integer, LongSummaryStatistics> stamps = new HashMap<>();
  private long rounds;
  private long shift;
  private long secondShift;

  /** One state of one operator. */
  static final class Curve {
    final Original original;
    final String name;
    final StateHistory.Kind kind;
    final long ttl;
    final List<GrownState.Point> points = new ArrayList<>();

    private Curve(Original original, String name, StateHistory.Kind kind, long ttl) {
      this.original = original;
      this.name = name;
      this.kind = kind;
      this.ttl = ttl;
    }

    GrownState.Point last() {
      return points.get(points.size() - 1);
    }

    List<Object> id() {
      return List.of(original.index(), name);
    }
  }

  GrowthRun(Replay replay, Collection<Original> operators, Set<Role> moving) throws Exception {
    this.replay = replay;
    this.moving = moving;
    measured = operators.stream().map(Original::index).collect(toSet());
    job = replay.open(operators);
    job.tap((from, record) -> {
      if (from.node().role() == Node.Role.ASSIGNER) {
        stamps
            .computeIfAbsent(from.index(), any -> new LongSummaryStatistics())
            .accept(from.log().probe().origin().timeOf(record));
      }
    });
  }

  /**
   * Sends the next round, and completes a checkpoint.
   *
   * @param period the time since the start of the last round. It is at least the input's own.
   */
  void round(long period) throws Exception {
    if (rounds * replay.input.bytes() > MOST_INPUT
        || curves.values().stream().anyMatch(it -> it.last().size().bytes() > MOST_STATE)) {
      throw new Work.Spent();
    }

    if (rounds > 0) {
      shift += period;
      job.skip(period - replay.input.grown().period());
    }
    secondShift = rounds == 1 ? shift : secondShift;
    replay.input.sendRound(job, new Round(rounds, shift, moving));
    job.checkpoint();
    rounds++;
    if (rounds % Math.max(1, Long.highestOneBit(rounds) / SAMPLES_PER_DOUBLING) == 0) {
      sample(rounds);
    }
  }

  /** Lets time pass with no record for any key. */
  void pause(long millis) {
    shift += millis;
    job.skip(millis);
  }

  /** Measures each state, as the point of a step. */
  void sample(long step) throws Exception {
    for (OperatorCopy copy : job.copies()) {
      if (measured.contains(copy.original().index())) {
        sample(copy, step);
      }
    }
  }

  JobCopy job() {
    return job;
  }

  Set<Role> moving() {
    return moving;
  }

  long rounds() {
    return rounds;
  }

  long elapsed() {
    return shift + replay.input.grown().period();
  }

  Collection<Curve> curves() {
    return curves.values();
  }

  /**
   * How far ahead the time to live of a state, or else its operator's timers, have been seen to
   * reach.
   */
  long horizon(Curve curve) {
    return curve.ttl > 0 ? curve.ttl : timerLeads.getOrDefault(curve.original.index(), 0L);
  }

  /** The furthest that any time to live or timer has been seen to reach. */
  long longestHorizon() {
    return curves.values().stream().mapToLong(this::horizon).max().orElse(0);
  }

  /**
   * Whether event time has failed to keep up with the rounds: the timestamps that reach an
   * operator, or a watermark that it waits for.
   */
  boolean isStalled(OperatorCopy copy) throws Exception {
    for (Original upstream : replay.plan.withUpstream(List.of(copy.original()))) {
      LongSummaryStatistics stamped = stamps.get(upstream.index());
      if (stamped != null && (double) stamped.getMax() - stamped.getMin() < shift / 4.0) {
        return true;
      }
    }
    long first = firstWatermarks.getOrDefault(copy.original().index(), copy.watermark());
    return PendingTimers.last(copy.operator(), TimeDomain.EVENT_TIME) != Long.MIN_VALUE
        && (double) copy.watermark() - first < shift / 4.0;
  }

  /** A few records of the second round, as text. */
  List<String> examples() throws ReflectiveOperationException {
    List<String> shown = new ArrayList<>();
    for (int i = 0; i < Math.min(RECORDS_SHOWN, replay.input.grown().size()); i++) {
      shown.add(replay.text(replay.input.grown().record(i, new Round(1, secondShift, moving))));
    }
    return shown;
  }

  @Override
  public void close() {
    job.close();
  }

  private void sample(OperatorCopy copy, long step) throws Exception {
    Original original = copy.original();
    Object operator = copy.operator();
    Expiry.purge(operator, job.now());
    Map<String, StateScan.Reading> readings = new TreeMap<>(StateScan.of(operator));
    readings.putAll(FieldScan.of(operator));
    readings.forEach((name, reading) ->
        curves
            .computeIfAbsent(
                List.of(original.index(), name),
                id ->
                    new Curve(
                        original,
                        name,
                        reading.kind(),
                        reading.hasTtl() ? Expiry.ttl(operator, name) : 0))
            .points
            .add(new GrownState.Point(step, copy.recordsIn(), elapsed(), reading.size())));
    long onClock = PendingTimers.last(operator, TimeDomain.PROCESSING_TIME);
    long inEventTime = PendingTimers.last(operator, TimeDomain.EVENT_TIME);
    if (onClock != Long.MIN_VALUE) {
      timerLeads.merge(original.index(), onClock - job.now(), Math::max);
    }
    if (copy.watermark() != Long.MIN_VALUE) {
      firstWatermarks.putIfAbsent(original.index(), copy.watermark());
      if (inEventTime != Long.MIN_VALUE) {
        timerLeads.merge(original.index(), inEventTime - copy.watermark() - 1, Math::max);
      }
    }
  }
}
