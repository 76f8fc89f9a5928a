package io.github.flinkverify.spi;

import io.github.flinkverify.spi.observation.Omission;
import java.util.List;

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

  /** What the reruns of the other checks add to this one's findings. */
  default List<Finding> afterReruns(ObservedTest test) {
    return List.of();
  }

  /** What it counted on those reruns for, and they did not show. It has then not passed. */
  default List<Omission> missedByReruns(ObservedTest test) {
    return List.of();
  }
}
