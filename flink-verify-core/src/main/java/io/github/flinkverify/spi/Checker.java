package io.github.flinkverify.spi;

/**
 * One check. It is found through {@link java.util.ServiceLoader} on the test classpath, as the
 * built-in ones are. One instance serves every test, on any thread.
 */
public interface Checker {
  /** The name in settings and reports, such as {@code late-events}. */
  String id();

  /** The least depth at which it is made. */
  default Depth depth() {
    return Depth.STANDARD;
  }

  /** Judges one test. An exception counts as the check's own failure, and never as the job's. */
  Result check(ObservedTest test);

  /** Whether an error of this check is reason enough for a test's own assertions to have failed. */
  default boolean explainsFailure() {
    return true;
  }
}
