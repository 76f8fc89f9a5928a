package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.copy.CopyFailure;
import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.TestInput;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.datastream.internal.state.PendingTimers;
import io.github.flinkverify.spi.observation.FatalStraggler;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.TimeDomain;
import org.jspecify.annotations.Nullable;

/**
 * Holds back one of the test's own records until the watermark has passed it, and then until the
 * timers have fired.
 */
final class StragglerTrial implements ReplayTrial {
  private static final int RECORDS_TRIED = 6;

  private enum Delay {
    BEHIND_THE_REST,
    AFTER_THE_TIMERS,
    /** It also comes in time, and so has made the state that the timers clear. */
    SENT_AGAIN
  }

  @Override
  public Check check() {
    return Check.LATE_EVENTS;
  }

  @Override
  public void run(Replay replay) throws Exception {
    List<Original> timed =
        replay.plan.originals().stream()
            .filter(it ->
                it.has(Behaviour.Trait.USER_CODE) && replay.plan.job().plan().isTimed(it.node()))
            .toList();
    List<TestInput.Arrival> arrivals = replay.input.arrivals();
    int[] stamped =
        IntStream.range(0, arrivals.size())
            .filter(i -> arrivals.get(i).eventTime() != Long.MIN_VALUE)
            .toArray();
    int tries = timed.isEmpty() ? 0 : Math.min(RECORDS_TRIED, stamped.length);
    for (int i = 0; i < tries; i++) {
      for (Delay delay : Delay.values()) {
        int index = stamped[i * stamped.length / tries];
        FatalStraggler fatal = delay(replay, timed, index, delay, false);
        // A job that throws with no watermark in play minds the order, and not the lateness.
        if (fatal != null && delay(replay, timed, index, delay, true) == null) {
          replay.report(fatal);
          return;
        }
      }
    }
  }

  private static @Nullable FatalStraggler delay(
      Replay replay, List<Original> timed, int index, Delay delay, boolean inTime)
      throws Exception {
    TestInput.Arrival straggler = replay.input.arrivals().get(index);
    long watermark = Long.MIN_VALUE;
    boolean sent = false;
    try (JobCopy job = replay.open(timed)) {
      if (inTime) {
        job.holdWatermarks();
      }
      IntStream.range(0, replay.input.arrivals().size())
          .filter(i -> i != index || delay == Delay.SENT_AGAIN)
          .forEach(i -> replay.input.send(job, i));
      if (delay != Delay.BEHIND_THE_REST) {
        job.advanceWatermarks(untilAllIsPast(job, straggler.eventTime()));
      }
      watermark = job.newestWatermark();
      if (inTime || straggler.eventTime() <= watermark) {
        sent = true;
        replay.input.send(job, index);
        job.finish();
      }
      return null;
    } catch (CopyFailure e) {
      return sent || inTime
          ? new FatalStraggler(
              e.operator(),
              replay.text(straggler.value()),
              straggler.eventTime(),
              watermark,
              Replay.thrown(e, replay.settings))
          : null;
    } catch (Work.Spent e) {
      // Timers that set timers for ever say nothing about the straggler.
      return null;
    }
  }

  private static long untilAllIsPast(JobCopy job, long timestamp) throws Exception {
    long last = timestamp;
    for (OperatorCopy copy : job.copies()) {
      last = Math.max(last, PendingTimers.last(copy.operator(), TimeDomain.EVENT_TIME));
    }
    return job.newestWatermark() == Long.MIN_VALUE ? 0 : Math.max(0, last - job.newestWatermark());
  }
}
