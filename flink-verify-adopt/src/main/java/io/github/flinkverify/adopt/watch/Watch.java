package io.github.flinkverify.adopt.watch;

import io.github.flinkverify.verify.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A test, or a container of tests, while it runs. */
public final class Watch {

  private static final List<Watch> OPEN = new CopyOnWriteArrayList<>();

  private final Thread thread = Thread.currentThread();
  private final @Nullable Watch parent;
  private final boolean handsOff;
  private final @Nullable Function<Thread, Trial> opener;
  private final Set<String> escapes = new CopyOnWriteArraySet<>();
  private @Nullable Jobs jobs;
  private boolean closed;

  private Watch(
      @Nullable Watch parent, boolean handsOff, @Nullable Function<Thread, Trial> opener) {
    this.parent = parent;
    this.handsOff = handsOff;
    this.opener = opener;
    OPEN.add(this);
  }

  /**
   * Watches a test on the calling thread. Its trial, and so its time limit, starts with its first
   * job: a test that runs none is left alone.
   */
  public static Watch test(@Nullable Watch parent, Function<Thread, Trial> opener) {
    return new Watch(parent, false, opener);
  }

  /** Notes the jobs that run outside the tests of a container, such as in {@code @BeforeAll}. */
  public static Watch container(@Nullable Watch parent) {
    return new Watch(parent, false, null);
  }

  /** Lets a test or a container run as it does without flink-verify. */
  public static Watch handsOff(@Nullable Watch parent) {
    return new Watch(parent, true, null);
  }

  /** Stops watching, and gives the observed jobs, if there were any, for the caller to finish. */
  public synchronized @Nullable Jobs close() {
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
  static List<Watch> candidates() {
    List<Watch> open = List.copyOf(OPEN);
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
  synchronized @Nullable Jobs admit() {
    if (jobs == null && opener != null && !closed) {
      jobs = new Jobs(opener.apply(thread));
    }
    return closed ? null : jobs;
  }

  synchronized @Nullable Jobs jobs() {
    return jobs;
  }

  void escaped(String reason) {
    if (!handsOff) {
      escapes.add(opener == null ? "a job ran outside a test method, as in @BeforeAll" : reason);
    }
  }
}
