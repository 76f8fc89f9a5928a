package io.github.flinkverify.spi.observation;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.text.Words;
import org.jspecify.annotations.Nullable;

/**
 * A check, or a part of one, that could not be made.
 *
 * @param check its id, or {@link #EVERY_CHECK}
 * @param part the part that was left out, such as "at a higher parallelism", or null for all of it
 */
public record Omission(String check, @Nullable String part, Cause cause, String reason) {
  /** Stands for all checks, where the run itself was not seen whole. */
  public static final String EVERY_CHECK = "*";

  /** Why a check was not made. */
  public enum Cause {
    /** The job has nothing that the check is about. */
    INAPPLICABLE,
    /** The job has something that the check is about, and that flink-verify cannot look into. */
    UNSUPPORTED,
    /** The check was tried, and what came of it proves nothing. */
    INCONCLUSIVE,
    /** flink-verify itself failed. */
    OWN_FAILURE
  }

  public static Omission inapplicable(Check check, String reason) {
    return new Omission(check.id(), null, Cause.INAPPLICABLE, reason);
  }

  public static Omission unsupported(Check check, String reason) {
    return new Omission(check.id(), null, Cause.UNSUPPORTED, reason);
  }

  public static Omission inconclusive(Check check, String reason) {
    return new Omission(check.id(), null, Cause.INCONCLUSIVE, reason);
  }

  /** An exception of flink-verify's own that kept it from making a check. */
  public static Omission ownFailure(String check, Throwable failure) {
    return new Omission(
        check, null, Cause.OWN_FAILURE, "flink-verify failed with " + Words.rootCause(failure));
  }

  /** The same, for only a part of the check. */
  public Omission of(@Nullable String onlyPart) {
    return new Omission(check, onlyPart, cause, reason);
  }

  /** Whether it is about the check with this id. */
  public boolean concerns(String id) {
    return check.equals(id) || check.equals(EVERY_CHECK);
  }

  /** Whether it rules out a part of its check. */
  public boolean covers(@Nullable String otherPart) {
    return part == null || part.equals(otherPart);
  }
}
