package io.github.flinkverify.spi.observation;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records that reached one sink, in any order. What a failure took back is not among them.
 *
 * @param count how many there were
 * @param records each distinct one by a digest of its content, unless there were too many to keep
 * @param readByTest whether the test reads the records itself, and no code of the job's writes them
 */
public record SinkInput(
    String operator, long count, @Nullable Map<Long, Copies> records, boolean readByTest) {
  /** A record as findings show it, and how often it came. */
  public record Copies(String text, long count) {}
}
