package io.github.flinkverify.spi;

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
   * Until the result is closed, keeps what the calling thread sets up for the run that it opens
   * next. A test's fields are initialised before its run can open.
   */
  default AutoCloseable expectRun(Supplier<Settings> settings) {
    return () -> {};
  }

  /** Watches the jobs that the calling thread starts from now until the run is finished. */
  Run open(RunRequest request);

  /** Opens a run that takes only the jobs that are handed to it, on any thread. */
  default Run openDetached(RunRequest request) {
    return open(request);
  }

  /** Stops what all tests share, and deletes its files. */
  void shutDown();
}
