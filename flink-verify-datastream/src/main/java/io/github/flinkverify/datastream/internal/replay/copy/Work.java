package io.github.flinkverify.datastream.internal.replay.copy;

/**
 * Counts what copies do, so that a job which never stops is stopped at the same point on any
 * machine.
 */
public final class Work {
  private static final long MOST = 1_000_000;

  private long done;
  private long clockTimers;

  Work() {}

  /** The copies have done as much as they may. It is an error so that no function catches it. */
  public static final class Spent extends Error {
    private static final long serialVersionUID = 1L;

    public Spent() {
      super("too much work or memory", null, false, false);
    }
  }

  /** The records that were emitted and the timers that fired. */
  public long done() {
    return done;
  }

  long clockTimersFired() {
    return clockTimers;
  }

  void clockTimer() {
    clockTimers++;
    step();
  }

  void step() {
    if (++done > MOST || Thread.currentThread().isInterrupted()) {
      throw new Spent();
    }
  }
}
