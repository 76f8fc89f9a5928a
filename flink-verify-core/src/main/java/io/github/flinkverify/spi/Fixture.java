package io.github.flinkverify.spi;

/**
 * Supplies one type of parameter to pipeline tests, and to their set-up and tear-down methods. It
 * is found through {@link java.util.ServiceLoader}.
 */
public interface Fixture {

  /** The parameter type. */
  Class<?> type();

  /** Makes the one value for a run of a test, on the test's thread. */
  Object create(Scope scope);

  /** The run that a value is made for. */
  interface Scope {

    RunRequest request();

    /** An engine's part of the run. */
    <R extends Run> R run(Class<R> type);

    /** Closes the resource once the run's jobs have ended. */
    void closeAfterRun(AutoCloseable resource);
  }
}
