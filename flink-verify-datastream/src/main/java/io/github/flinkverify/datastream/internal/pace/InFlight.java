package io.github.flinkverify.datastream.internal.pace;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** What is under way in one deployment of a job. Tasks report to it through an {@link Account}. */
public final class InFlight {

  // A task that has written is busy until it settles, however many elements others have taken.
  private static final long BUSY = 1L << 40;

  private final AtomicLong load = new AtomicLong();
  private final AtomicInteger tasksWithRequests = new AtomicInteger();
  private final AtomicLong settlements = new AtomicLong();
  private Runnable onDrained = () -> {};
  private volatile boolean stopped;
  private volatile int waiting;

  void onDrained(Runnable listener) {
    onDrained = listener;
  }

  /** Whether every element that was written has been processed. */
  boolean isDrained() {
    return load.get() == 0;
  }

  /** Whether it is drained, and no asynchronous request is open either. */
  public boolean isQuiet() {
    // A request's result is written before the request stops counting, and the reverse.
    long before = settlements.get();
    return isDrained()
        && tasksWithRequests.get() == 0
        && isDrained()
        && before == settlements.get();
  }

  long progress() {
    return settlements.get();
  }

  /** Waits for quiet, and returns false if the deployment stops or the time runs out first. */
  public boolean awaitQuiet(Duration limit) throws InterruptedException {
    return await(this::isQuiet, limit);
  }

  /** Waits for as long as it takes, and returns false if the deployment stops first. */
  public boolean await(BooleanSupplier condition) throws InterruptedException {
    return await(condition, Duration.ofDays(365));
  }

  /** Waits for something that changes only along with a call to {@link #wake}. */
  public synchronized boolean await(BooleanSupplier condition, Duration limit)
      throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    waiting = waiting + 1;
    try {
      while (!stopped && !condition.getAsBoolean()) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          return false;
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      return !stopped;
    } finally {
      waiting = waiting - 1;
    }
  }

  /** Makes waiting threads look again. */
  public void wake() {
    if (waiting > 0) {
      synchronized (this) {
        notifyAll();
      }
    }
  }

  /** Ends all waiting, for good. */
  public void stop() {
    stopped = true;
    wake();
  }

  public boolean isStopped() {
    return stopped;
  }

  /** One task's share, kept on the task's thread. */
  public final class Account {
    private long balance;
    private boolean busy;
    private boolean hasRequests;

    /** Notes elements put on channels, and returns whether they are the first since settling. */
    public boolean wrote(int elements) {
      balance += elements;
      if (busy) {
        return false;
      }
      busy = true;
      load.addAndGet(BUSY);
      return true;
    }

    public void consumed() {
      balance--;
    }

    public boolean hasWritten() {
      return busy;
    }

    /** Reports all since the last time, for a task that has flushed and has nothing to do. */
    public void settle(boolean requestsOpen) {
      long change = balance - (busy ? BUSY : 0);
      if (change == 0 && requestsOpen == hasRequests) {
        return;
      }
      balance = 0;
      busy = false;
      settlements.incrementAndGet();
      if (requestsOpen != hasRequests) {
        hasRequests = requestsOpen;
        tasksWithRequests.addAndGet(requestsOpen ? 1 : -1);
      }
      if (load.addAndGet(change) == 0) {
        onDrained.run();
        wake();
      }
    }
  }
}
