package io.github.flinkverify.spi.observation;

import io.github.flinkverify.Check;
import org.jspecify.annotations.Nullable;

/**
 * A check or condition that could not be applied.
 *
 * @param part the part that was left out, such as "at a higher parallelism", or null for all of it
 */
public record Omission(Check check, @Nullable String part, String reason) {

  /** A check that could not be applied at all. */
  public Omission(Check check, String reason) {
    this(check, null, reason);
  }
}
