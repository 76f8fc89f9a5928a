package io.github.flinkverify.internal.verdict;

import io.github.flinkverify.Check;
import org.jspecify.annotations.Nullable;

/**
 * What came of trying a test under a check or condition.
 *
 * @param part the part of the condition that this is about, or null for all of it
 * @param reason why it was not run
 */
public record Outcome(Check check, @Nullable String part, Status status, @Nullable String reason) {

  /** The three things that can come of it. */
  public enum Status {
    PASSED,
    FAILED,
    NOT_RUN
  }
}
