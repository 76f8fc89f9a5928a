package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.datastream.internal.flink.States;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.util.CloseableIterator;

/** An operator's pending timers. */
public final class PendingTimers {
  private static final long END_OF_TIME = Long.MAX_VALUE / 2;

  private PendingTimers() {}

  /** How many timers of a kind are pending. */
  public static long pending(Object operator, TimeDomain domain) {
    return States.timers(operator).stream().mapToLong(timers -> timers.queue(domain).size()).sum();
  }

  /** When the last timer of a kind is due, or MIN_VALUE. One at the end of time never fires. */
  public static long last(Object operator, TimeDomain domain) throws Exception {
    long last = Long.MIN_VALUE;
    for (States.Timers timers : States.timers(operator)) {
      try (CloseableIterator<InternalTimer<Object, Object>> queue =
          timers.queue(domain).iterator()) {
        while (queue.hasNext()) {
          long time = queue.next().getTimestamp();
          last = time < END_OF_TIME ? Math.max(last, time) : last;
        }
      }
    }
    return last;
  }
}
