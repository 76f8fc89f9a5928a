package io.github.flinkverify.datastream.internal.time;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;

/**
 * The processing time of a scripted job. It stands still, and its timers wait, until it is moved.
 */
public final class ManualClock {

  private final PriorityQueue<Timer> timers =
      new PriorityQueue<>(
          comparingLong((Timer timer) -> timer.time).thenComparingLong(timer -> timer.order));
  private volatile long now;
  private long registered;

  public ManualClock(long start) {
    now = start;
  }

  public long now() {
    return now;
  }

  /**
   * Moves to the next timers that are due by {@code limit} and returns them, or moves to the limit.
   */
  public synchronized List<Timer> advance(long limit) {
    List<Timer> due = new ArrayList<>();
    while (!timers.isEmpty() && timers.peek().time <= (due.isEmpty() ? limit : now)) {
      Timer timer = timers.remove();
      if (!timer.isCancelled()) {
        now = Math.max(now, timer.time);
        due.add(timer);
      }
    }
    if (due.isEmpty()) {
      now = limit;
    }
    return due;
  }

  /** Forgets the timers of tasks that have crashed. Restored tasks set theirs again. */
  public synchronized void forgetTimers() {
    timers.clear();
  }

  synchronized Timer register(
      long time, long period, Object owner, ProcessingTimeCallback callback) {
    Timer timer = new Timer(time, period, owner, callback);
    enqueue(timer);
    return timer;
  }

  private synchronized void enqueue(Timer timer) {
    timer.order = registered++;
    timers.add(timer);
  }

  /** A callback that waits for the clock. */
  public final class Timer extends CompletableFuture<Void> implements ScheduledFuture<Void> {
    private final long period;
    private final Object owner;
    private final ProcessingTimeCallback callback;
    private long time;
    private long order;

    private Timer(long time, long period, Object owner, ProcessingTimeCallback callback) {
      this.time = time;
      this.period = period;
      this.owner = owner;
      this.callback = callback;
    }

    /** The task on whose thread it must fire. */
    public Object owner() {
      return owner;
    }

    public void fire() throws Exception {
      if (isCancelled()) {
        return;
      }
      callback.onProcessingTime(time);
      if (period > 0) {
        time += period;
        enqueue(this);
      } else {
        complete(null);
      }
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(time - now, TimeUnit.MILLISECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(TimeUnit.MILLISECONDS), other.getDelay(TimeUnit.MILLISECONDS));
    }
  }
}
