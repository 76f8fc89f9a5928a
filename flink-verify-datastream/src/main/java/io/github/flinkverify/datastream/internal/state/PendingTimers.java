package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.time.TaskClock;
import java.time.Duration;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.operators.InternalTimer;

/** Fires an operator's pending timers after its real work, to learn what they would release. */
final class PendingTimers {

  // A timer that sets the next one would fire for ever.
  private static final int ROUNDS = 128;
  private static final int MOST_REPEATS = 200_000;
  private static final long FAR_AHEAD = Duration.ofDays(3_650).toMillis();

  private PendingTimers() {}

  /** How many timers of a kind are pending. */
  static long pending(Object operator, TimeDomain domain) {
    return States.timers(operator).stream().mapToLong(timers -> timers.queue(domain).size()).sum();
  }

  /** Fires them in order of time. One at the end of time never fires in production, nor here. */
  static void fireTimers(Object operator, TaskClock clock) throws Exception {
    long pending = StateScan.timers(operator);
    long budget = 2 * pending + Math.min(MOST_REPEATS, pending * ROUNDS);
    long fired = 0;
    for (long before = -1; before < fired && fired < budget; ) {
      before = fired;
      for (States.Timers timers : States.timers(operator)) {
        for (TimeDomain domain : TimeDomain.values()) {
          InternalTimer<Object, Object> timer = timers.queue(domain).peek();
          if (timer != null && timer.getTimestamp() != Long.MAX_VALUE) {
            if (domain == TimeDomain.PROCESSING_TIME) {
              // A check that repeats until enough time has passed needs no more rounds this way.
              boolean leap =
                  fired >= budget / 2
                      && timer.getTimestamp() < System.currentTimeMillis() + FAR_AHEAD;
              clock.jumpTo(timer.getTimestamp() + (leap ? FAR_AHEAD : 0));
            }
            timers.fireFirst(domain);
            fired++;
          }
        }
      }
    }
  }
}
