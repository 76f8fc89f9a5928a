package io.github.flinkverify.internal.runner;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Tells which run a thread works for. */
public final class OpenRuns {
  private static final List<ActiveRun> ALL = new CopyOnWriteArrayList<>();

  // Only a thread that runs tests has a value.
  private static final ThreadLocal<Deque<ActiveRun>> OWN = new ThreadLocal<>();

  private OpenRuns() {}

  /** Notes that the calling thread runs tests, so that its set-up never counts as another's run. */
  public static void runTestsOnThisThread() {
    if (OWN.get() == null) {
      OWN.set(new ArrayDeque<>());
    }
  }

  /**
   * The run of a thread that runs tests, if it is in one. Any other thread may work for any run.
   */
  public static List<ActiveRun> candidates() {
    Deque<ActiveRun> own = OWN.get();
    return own == null ? List.copyOf(ALL) : Stream.ofNullable(own.peek()).toList();
  }

  /** The run of the test with this unique id, if it has one. */
  public static Optional<ActiveRun> of(String uniqueId) {
    return ALL.stream().filter(run -> run.uniqueId().equals(uniqueId)).findFirst();
  }

  static void add(ActiveRun run) {
    runTestsOnThisThread();
    OWN.get().push(run);
    ALL.add(run);
  }

  static void remove(ActiveRun run) {
    OWN.get().remove(run);
    ALL.remove(run);
  }
}
