package io.github.flinkverify.datastream.internal.leak;

import io.github.flinkverify.datastream.internal.flink.JdkThreads;
import io.github.flinkverify.datastream.internal.probe.TaskProbe;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Remembers which code, on which task, started each thread. A thread inherits that as it is made.
 */
final class ThreadOrigins extends InheritableThreadLocal<ThreadOrigins.Origin> {
  static final ThreadOrigins ALL = new ThreadOrigins();

  private static final int CALLERS_KEPT = 12;

  /**
   * Where a thread came from. It must not keep a job in memory, since the thread may outlive it.
   *
   * @param callers the classes outside the JDK that were running, innermost first
   */
  record Origin(WeakReference<TaskProbe> task, List<Class<?>> callers) {}

  private ThreadOrigins() {}

  /** Follows the threads that the calling task starts from now on. */
  void follow(TaskProbe task) {
    set(new Origin(new WeakReference<>(task), List.of()));
  }

  /** The live threads that were started by a followed task. */
  Map<Thread, Origin> live() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount()];
    Map<Thread, Origin> live = new HashMap<>();
    int count = root.enumerate(threads);
    for (Thread thread : Arrays.copyOf(threads, count)) {
      if (JdkThreads.inherited(thread, this) instanceof Origin origin
          && !origin.callers().isEmpty()) {
        live.put(thread, origin);
      }
    }
    return live;
  }

  @Override
  protected Origin childValue(Origin parent) {
    List<Class<?>> callers =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames ->
                frames
                    .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                    .filter(type -> type.getClassLoader() != null && type != ThreadOrigins.class)
                    .limit(CALLERS_KEPT)
                    .toList());
    return new Origin(parent.task(), callers);
  }
}
