package io.github.flinkverify.datastream.internal.replay;

import static java.util.Comparator.comparing;

import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.TestInput;
import io.github.flinkverify.datastream.internal.replay.input.Round;
import io.github.flinkverify.datastream.internal.state.PendingTimers;
import io.github.flinkverify.spi.Condition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.TimeDomain;

/**
 * The other orders in which the test's input can come, which are learnt from sending it as it is.
 */
final class Orders {
  private final Replay replay;
  private final List<TestInput.Arrival> arrivals;
  private final int[] origins;
  private final long[] watermarks;
  private final Set<Original> onClock = new LinkedHashSet<>();
  private final Set<Original> inEventTime = new HashSet<>();

  Orders(Replay replay) throws Exception {
    this.replay = replay;
    arrivals = replay.input.arrivals();
    origins = new int[arrivals.size()];
    watermarks = new long[arrivals.size()];
    try (JobCopy job = replay.open(replay.plan.originals())) {
      for (int i = 0; i < arrivals.size(); i++) {
        int index = i;
        origins[i] = arrivals.get(i).feeder();
        job.tap((from, record) ->
            origins[index] =
                from.node().role() == Node.Role.ASSIGNER ? from.index() : origins[index]);
        replay.input.send(job, i);
        watermarks[i] = job.watermarkOf(origins[i]);
        for (OperatorCopy copy : job.copies()) {
          if (PendingTimers.pending(copy.operator(), TimeDomain.PROCESSING_TIME) > 0) {
            onClock.add(copy.original());
          }
          if (PendingTimers.last(copy.operator(), TimeDomain.EVENT_TIME) != Long.MIN_VALUE) {
            inEventTime.add(copy.original());
          }
        }
      }
    }
  }

  /**
   * For each record, falling behind the next one, and behind as many as it can without becoming
   * late.
   */
  List<Condition.Departure> swaps() {
    List<Condition.Departure> swaps = new ArrayList<>();
    for (int i = 0; i < arrivals.size(); i++) {
      // With no watermark at all, nothing says that another order is allowed.
      List<Integer> passing =
          watermarks[i] == Long.MIN_VALUE || watermarks[i] >= arrivals.get(i).eventTime()
              ? List.of()
              : passing(i);
      for (int distance : new TreeSet<>(List.of(Math.min(1, passing.size()), passing.size()))) {
        if (distance > 0) {
          swaps.add(new Condition.Departure(Condition.Departure.Kind.EVENT, i, distance));
        }
      }
    }
    return swaps;
  }

  /** The operators at which a timer on the clock can come before or after one in event time. */
  List<Original> racingTimers() {
    return onClock.stream().filter(inEventTime::contains).toList();
  }

  void send(JobCopy job, Condition.Departure swap) {
    int held = (int) swap.position();
    int last = passing(held).get(swap.distance() - 1);
    for (int i = 0; i < arrivals.size(); i++) {
      if (i != held) {
        replay.input.send(job, i);
      }
      if (i == last) {
        replay.input.send(job, held);
      }
    }
  }

  void sendLast(JobCopy job, Node source) {
    JobPlan plan = replay.plan.job().plan();
    IntStream.range(0, arrivals.size())
        .boxed()
        .sorted(
            comparing(i -> {
              Node feeder = replay.plan.node(arrivals.get(i).feeder());
              return feeder.equals(source)
                  || plan.nearestUpstream(feeder, Node::isSource).contains(source);
            }))
        .forEach(i -> replay.input.send(job, i));
  }

  void sendInRealTime(JobCopy job) throws ReflectiveOperationException {
    for (int i = 0; i < arrivals.size(); i++) {
      replay.input.sendInTime(job, i, new Round(0, 0, Set.of()));
    }
  }

  /** The later records of a record's own stream whose watermarks are still below it. */
  private List<Integer> passing(int index) {
    return IntStream.range(index + 1, arrivals.size())
        .filter(i -> origins[i] == origins[index])
        .takeWhile(i -> watermarks[i] < arrivals.get(index).eventTime())
        .boxed()
        .toList();
  }
}
