package io.github.flinkverify.internal.verdict;

import io.github.flinkverify.spi.observation.Omission;
import org.jspecify.annotations.Nullable;

/**
 * What came of a check, or of a part of one.
 *
 * @param check its id
 * @param part the part that this is about, or null for all of it
 * @param cause why it was not run
 * @param detail what it covered if it passed, and the reason if it was not run
 */
public record Outcome(
    String check,
    @Nullable String part,
    Status status,
    Omission.@Nullable Cause cause,
    @Nullable String detail) {
  /** The three things that can come of it. */
  public enum Status {
    PASSED,
    FAILED,
    NOT_RUN
  }

  public static Outcome passed(String check, String coverage) {
    return new Outcome(check, null, Status.PASSED, null, coverage);
  }

  public static Outcome failed(String check) {
    return new Outcome(check, null, Status.FAILED, null, null);
  }

  public static Outcome notRun(String check, Omission omission) {
    return new Outcome(check, omission.part(), Status.NOT_RUN, omission.cause(), omission.reason());
  }

  /** Why it was not run, or null if it was. */
  public @Nullable String reason() {
    return status == Status.NOT_RUN ? detail : null;
  }
}
