package io.github.flinkverify.internal.junit;

import io.github.flinkverify.internal.verdict.Verdict;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Hands verdicts from the drivers of tests to a launcher in the same JVM. */
public final class Verdicts {

  private static final List<Listener> LISTENERS = new CopyOnWriteArrayList<>();

  private Verdicts() {}

  /** Hears of tests by their JUnit unique ids. */
  public interface Listener {

    /** Called on the test's thread, before JUnit reports that the test has finished. */
    void concluded(String uniqueId, Verdict verdict);

    /**
     * Called on another thread when a test is past its time limit and its thread does not answer an
     * interrupt. No further test can run on that thread.
     */
    default void stuck(String uniqueId, Throwable timeout) {}
  }

  /** Adds a listener until the result is closed. With none, warnings go to standard error. */
  public static AutoCloseable listen(Listener listener) {
    LISTENERS.add(listener);
    return () -> LISTENERS.remove(listener);
  }

  /** Tells the listeners of a verdict, and returns whether there were any. */
  public static boolean publish(String uniqueId, Verdict verdict) {
    LISTENERS.forEach(listener -> listener.concluded(uniqueId, verdict));
    return !LISTENERS.isEmpty();
  }

  /** Tells the listeners of a test that cannot be stopped. */
  public static void publishStuck(String uniqueId, Throwable timeout) {
    LISTENERS.forEach(listener -> listener.stuck(uniqueId, timeout));
  }
}
