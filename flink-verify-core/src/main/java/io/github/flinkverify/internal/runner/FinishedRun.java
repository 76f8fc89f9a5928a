package io.github.flinkverify.internal.runner;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.verdict.TimeLimitExceeded;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.text.Words;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One finished run of a test. */
public record FinishedRun(Observation observation, @Nullable Throwable failure, Duration took) {

  private static final int SUMMARY_LENGTH = 300;

  boolean passed() {
    return failure == null;
  }

  /** The failure's root cause, in one short line. */
  String summary() {
    Throwable root = Words.rootCause(requireNonNull(failure));
    String message = root instanceof TimeLimitExceeded limit ? limit.headline() : root.getMessage();
    String text =
        (root instanceof AssertionError && message != null ? message : root.toString())
            .strip()
            .replaceAll("\\s+", " ");
    return Words.cut(text, SUMMARY_LENGTH);
  }
}
