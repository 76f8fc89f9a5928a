package io.github.flinkverify.spi.observation;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records that reached one sink, in any order. What a failure took back is not among them.
 *
 * @param count how many there were
 * @param records each distinct one by a digest of its content, unless there were too many to keep
 * @param usersOwn whether it is the user's code that writes them, and not the engine's
 */
public record SinkInput(
    String operator, long count, @Nullable Map<Long, Copies> records, boolean usersOwn) {
  /** A record as findings show it, and how often it came. */
  public record Copies(String text, long count) {}
}
