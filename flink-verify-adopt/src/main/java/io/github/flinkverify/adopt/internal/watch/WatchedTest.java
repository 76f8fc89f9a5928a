package io.github.flinkverify.adopt.internal.watch;

import io.github.flinkverify.internal.runner.ActiveRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A test, or a container of tests, while it runs. */
public final class WatchedTest {

  private static final List<WatchedTest> OPEN = new CopyOnWriteArrayList<>();

  private final Thread thread = Thread.currentThread();
  private final @Nullable WatchedTest parent;
  private final boolean handsOff;
  private final @Nullable Function<Thread, ActiveRun> opener;
  private final Set<String> escapes = new CopyOnWriteArraySet<>();
  private @Nullable ObservedJobs jobs;
  private boolean closed;

  private WatchedTest(
      @Nullable WatchedTest parent,
      boolean handsOff,
      @Nullable Function<Thread, ActiveRun> opener) {
    this.parent = parent;
    this.handsOff = handsOff;
    this.opener = opener;
    OPEN.add(this);
  }

  /**
   * Watches a test on the calling thread. Its trial, and so its time limit, starts with its first
   * job: a test that runs none is left alone.
   */
  public static WatchedTest test(@Nullable WatchedTest parent, Function<Thread, ActiveRun> opener) {
    return new WatchedTest(parent, false, opener);
  }

  /** Notes the jobs that run outside the tests of a container, such as in {@code @BeforeAll}. */
  public static WatchedTest container(@Nullable WatchedTest parent) {
    return new WatchedTest(parent, false, null);
  }

  /** Lets a test or a container run as it does without flink-verify. */
  public static WatchedTest handsOff(@Nullable WatchedTest parent) {
    return new WatchedTest(parent, true, null);
  }

  /** Stops watching, and gives the observed jobs, if there were any, for the caller to finish. */
  public synchronized @Nullable ObservedJobs close() {
    closed = true;
    OPEN.remove(this);
    return jobs;
  }

  /** Why jobs went unobserved, here or in the containers around. */
  public List<String> escapes() {
    List<String> all = new ArrayList<>(parent == null || handsOff ? List.of() : parent.escapes());
    all.addAll(escapes);
    return all.stream().distinct().toList();
  }

  /** The watches that the calling thread may be working for. Most often there is one. */
  static List<WatchedTest> candidates() {
    List<WatchedTest> open = List.copyOf(OPEN);
    for (int i = open.size() - 1; i >= 0; i--) {
      if (open.get(i).thread == Thread.currentThread()) {
        return List.of(open.get(i));
      }
    }
    return open.stream()
        .filter(watch -> open.stream().noneMatch(other -> other.parent == watch))
        .toList();
  }

  boolean isHandsOff() {
    return handsOff;
  }

  /** Where a job is to go, or null if it cannot be observed here. */
  synchronized @Nullable ObservedJobs admit() {
    if (jobs == null && opener != null && !closed) {
      jobs = new ObservedJobs(opener.apply(thread));
    }
    return closed ? null : jobs;
  }

  synchronized @Nullable ObservedJobs jobs() {
    return jobs;
  }

  void escaped(String reason) {
    if (!handsOff) {
      escapes.add(opener == null ? "a job ran outside a test method, as in @BeforeAll" : reason);
    }
  }
}
