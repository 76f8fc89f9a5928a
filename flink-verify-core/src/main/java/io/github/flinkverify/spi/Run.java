package io.github.flinkverify.spi;

import io.github.flinkverify.spi.observation.Observation;
import org.jspecify.annotations.Nullable;

/** One run of one test, as one engine sees it. */
public interface Run {

  /** Called when the test method has ended, before {@code @AfterEach}, with its failure if any. */
  default void testEnded(@Nullable Throwable failure) throws Exception {}

  /** The failure to show for one that the test method threw, such as with the steps so far. */
  default Throwable explain(Throwable failure) {
    return failure;
  }

  /**
   * After {@link #finish}: the failure of a job that the test started and never looked at again.
   */
  default @Nullable Throwable unnoticedFailure() {
    return null;
  }

  /** Where each job stands, with each operator's watermark. Any thread may ask. */
  String describe();

  /**
   * Cancels the jobs of a test that is past its time limit, without waiting. Any thread may ask.
   */
  void abort();

  /**
   * Checks the jobs that are still running, cancels them, and releases all that the run holds.
   * Called once, whatever happened before.
   */
  Observation finish();
}
