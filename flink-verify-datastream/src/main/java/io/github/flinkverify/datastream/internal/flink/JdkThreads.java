package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.Timer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK keeps private about another thread, and about a pool. It needs its packages opened.
 */
public final class JdkThreads {
  private JdkThreads() {}

  /** Whether this JVM lets us look. */
  public static boolean areOpen() {
    return Stream.of("java.lang", "java.util", "java.util.concurrent")
        .allMatch(name -> Thread.class.getModule().isOpen(name, JdkThreads.class.getModule()));
  }

  /** The value that a thread has of an inheritable variable. */
  public static @Nullable Object inherited(Thread thread, InheritableThreadLocal<?> variable) {
    WeakReference<?>[] table =
        Reflect.find(Reflect.find(thread, "inheritableThreadLocals"), "table");
    return table == null
        ? null
        : Stream.of(table)
            .filter(entry -> entry != null && variable.equals(entry.get()))
            .findFirst()
            .map(entry -> Reflect.find(entry, "value"))
            .orElse(null);
  }

  /** The pool that a thread works for, or else the thread. */
  public static Object owner(Thread thread) {
    if (thread instanceof ForkJoinWorkerThread worker) {
      return worker.getPool();
    }
    Object holder = Reflect.find(thread, "holder");
    Object task = holder == null ? Reflect.find(thread, "target") : Reflect.find(holder, "task");
    return Reflect.find(task, "this$0") instanceof ThreadPoolExecutor pool ? pool : thread;
  }

  /** The pool or thread behind one of the JDK's wrappers, or else the object itself. */
  public static Object unwrapped(Object value) {
    Object inner =
        value instanceof Timer
            ? Reflect.find(value, "thread")
            : value instanceof ExecutorService
                    && value.getClass().getEnclosingClass() == Executors.class
                ? Reflect.find(value, "e")
                : null;
    return inner == null ? value : inner;
  }

  /** The objects that another refers to. */
  public static List<Object> parts(Object value) {
    return Reflect.fields(value.getClass()).stream()
        .filter(field -> !field.getType().isPrimitive())
        .map(field -> Reflect.read(field, value))
        .filter(Objects::nonNull)
        .toList();
  }
}
