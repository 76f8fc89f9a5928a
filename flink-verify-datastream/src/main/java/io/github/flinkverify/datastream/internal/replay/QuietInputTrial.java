package io.github.flinkverify.datastream.internal.replay;

import static java.util.Comparator.comparingInt;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.copy.CopyFailure;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorCopy;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorLog;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.input.Role;
import io.github.flinkverify.datastream.internal.state.PendingTimers;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.QuietInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.streaming.api.TimeDomain;

/** Holds an input that is far quieter than another open and silent, while the other goes on. */
final class QuietInputTrial implements ReplayTrial {
  private static final int ROUNDS = 8;

  @Override
  public Check check() {
    return Check.STALLED_WATERMARK;
  }

  @Override
  public void run(Replay replay) throws Exception {
    Set<Integer> reported = new HashSet<>();
    for (Original operator : replay.plan.originals()) {
      List<Node> origins =
          operator.log().isStateful()
              ? replay.plan.job().plan().nearestUpstream(operator.node(), Node::isOrigin)
              : List.of();
      Map<Integer, long[]> times = new HashMap<>();
      for (Node origin : origins.size() < 2 ? List.<Node>of() : origins) {
        times.put(origin.index(), times(replay, origin));
      }
      long[] busiest =
          times.values().stream().max(comparingInt(it -> it.length)).orElse(new long[0]);
      for (Node origin : origins) {
        long[] own = times.getOrDefault(origin.index(), new long[0]);
        if (isFarQuieter(own, busiest)
            && !canIdle(replay, origin)
            && !reported.contains(origin.index())
            && stalls(replay, operator, origin, own.length, busiest.length)) {
          reported.add(origin.index());
        }
      }
    }
  }

  /**
   * Whether it speaks at most half as often while the other does, and is silent through a third of
   * the other's timestamps.
   */
  static boolean isFarQuieter(long[] own, long[] other) {
    long longestSilence =
        IntStream.range(0, own.length)
            .mapToLong(i ->
                LongStream.of(other)
                    .filter(time -> time > own[i] && (i + 1 == own.length || time < own[i + 1]))
                    .count())
            .max()
            .orElse(0);
    long meanwhile =
        LongStream.of(own)
            .filter(time -> time > other[0] && time < other[other.length - 1])
            .count();
    return own.length < other.length
        && 2 * (meanwhile + 1) <= other.length
        && longestSilence >= 2
        && 3 * longestSilence >= other.length;
  }

  /**
   * The different timestamps of an origin's records, rising. There are none if it makes no
   * watermarks by them.
   */
  private static long[] times(Replay replay, Node origin) throws IOException {
    NavigableSet<Long> times = new TreeSet<>();
    long watermark = Long.MIN_VALUE;
    for (OperatorLog log : replay.plan.logs(origin)) {
      for (OperatorLog.Entry entry : log.outputs()) {
        if (entry.isRecord()) {
          times.add(log.probe().origin().timeOf(entry.record()));
        } else if (entry.watermark() != Long.MAX_VALUE) {
          watermark = Math.max(watermark, entry.watermark());
        }
      }
    }
    return times.isEmpty() || watermark == Long.MIN_VALUE || watermark > times.last()
        ? new long[0]
        : times.stream().mapToLong(it -> it).toArray();
  }

  // A generator that reads the machine's clock can move on by itself.
  private static boolean canIdle(Replay replay, Node origin) {
    return replay.plan.logs(origin).stream().anyMatch(log -> log.probe().origin().canIdle())
        || replay.plan.originals().stream()
            .anyMatch(it -> it.index() == origin.index() && it.has(Behaviour.Trait.SYSTEM_CLOCK));
  }

  private static boolean stalls(
      Replay replay, Original operator, Node quiet, int times, int timesElsewhere)
      throws Exception {
    try (GrowthRun run =
        new GrowthRun(replay, List.of(operator), Set.of(Role.TIME, Role.COUNTER))) {
      long period = replay.input.grown().period();
      run.round(period);
      run.job().silence(quiet.index());
      OperatorCopy copy = run.job().copy(operator);
      long watermark = copy.watermark();
      for (int i = 0; i < ROUNDS; i++) {
        run.round(period);
      }
      long timers = PendingTimers.pending(copy.operator(), TimeDomain.EVENT_TIME);
      if (timers == 0 || copy.watermark() - watermark > period) {
        return false;
      }
      String input =
          "\""
              + (quiet.isSource() ? quiet.label() : replay.plan.node(quiet.inputs().get(0)).label())
              + "\"";
      int place =
          replay.plan.job().plan().nearestUpstream(operator.node(), Node::isOrigin).indexOf(quiet)
              + 1;
      replay.report(
          new QuietInput(
              operator.label(),
              "input " + place + " (" + input + ")",
              times,
              timesElsewhere,
              ROUNDS * period,
              timers));
      return true;
    } catch (CopyFailure e) {
      replay.omit(
          Check.STALLED_WATERMARK,
          operator.label(),
          Omission.Cause.INCONCLUSIVE,
          "the job rejects the grown input");
      return false;
    }
  }
}
