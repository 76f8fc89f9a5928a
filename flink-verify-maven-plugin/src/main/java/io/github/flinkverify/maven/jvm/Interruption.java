package io.github.flinkverify.maven.jvm;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Holds up a Maven that is told to stop, until this is closed or its patience runs out. */
public final class Interruption implements AutoCloseable {

  private static final long PATIENCE_SECONDS = 20;

  private final Thread hook = new Thread(this::holdUp, "flink-verify-interruption");
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile boolean requested;

  public Interruption() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Waits a moment, and throws if Maven or this thread has been told to stop. */
  public void pause(long millis) throws InterruptedException {
    Thread.sleep(millis);
    if (requested) {
      throw new InterruptedException();
    }
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The hook is already running, and has just been released.
    }
  }

  private void holdUp() {
    requested = true;
    try {
      closed.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
