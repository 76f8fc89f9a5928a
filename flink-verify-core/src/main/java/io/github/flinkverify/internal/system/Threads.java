package io.github.flinkverify.internal.system;

/** Threads that keep neither the JVM nor a test's classes alive. */
public final class Threads {

  private Threads() {}

  /** A thread that has not started. */
  public static Thread daemon(String name, Runnable task) {
    return daemon(name, 0, task);
  }

  /** The same, with a stack of some size. Zero is the default. */
  public static Thread daemon(String name, long stackBytes, Runnable task) {
    Thread thread = new Thread(null, task, name, stackBytes, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }
}
