package io.github.flinkverify.internal.system;

/** Threads that keep neither the JVM nor a test's classes alive. */
public final class Threads {

  private Threads() {}

  /** A thread that has not started. */
  public static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(null, task, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }
}
