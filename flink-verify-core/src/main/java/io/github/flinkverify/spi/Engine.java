package io.github.flinkverify.spi;

import java.util.ServiceLoader;
import java.util.function.Supplier;

/** A stream engine, found through {@link ServiceLoader}. One instance serves the whole JVM. */
public interface Engine {

  /**
   * Starts what all tests share, if it has not started. The fork calls this on a thread of its own
   * while it discovers tests.
   *
   * @throws SetupException if the engine is missing, or of an unsupported version
   */
  void warmUp(Settings settings);

  /**
   * Until the result is closed, sends the jobs that are built in the engine's usual way to the run
   * that is open when they are executed. It covers a class's set-up too, where no run is open yet.
   */
  default AutoCloseable intercept(Supplier<Settings> settings) {
    return () -> {};
  }

  /** Opens the engine's part of a run, on any thread. */
  Run open(RunRequest request);

  /** Stops what all tests share, and deletes its files. */
  void shutDown();
}
