package io.github.flinkverify.spi;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.text.Words;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One finished run of a test.
 *
 * @param ending how it came to its failure, if it has one
 */
public record FinishedRun(
    Observation observation, @Nullable Throwable failure, Ending ending, Duration took) {
  private static final int SIDE_LENGTH = 300;

  /** How a run ended. */
  public enum Ending {
    /** The test returned or threw. */
    BY_THE_TEST,
    /** The test passed, and one of its jobs died unnoticed. */
    JOB_DIED,
    /** It was past its time limit. */
    TIMED_OUT
  }

  public boolean passed() {
    return failure == null;
  }

  /** The message of the failure's root cause. */
  public String message() {
    Throwable root = Words.rootCause(requireNonNull(failure));
    return root instanceof AssertionError && root.getMessage() != null
        ? root.getMessage()
        : root.toString();
  }

  /**
   * The failure's root cause in one line. A long one keeps both what was expected and what came.
   */
  public String summary() {
    String message = message();
    String text = ending == Ending.TIMED_OUT ? message.lines().findFirst().orElse("") : message;
    return AssertionText.brief(text.strip().replaceAll("\\s+", " "), SIDE_LENGTH);
  }
}
