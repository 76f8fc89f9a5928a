package io.github.flinkverify.spi.observation;

/**
 * A state that the engine's own rules will not release, which shows without a long input.
 *
 * @param entries what it held at the end
 * @param bytes the size of those entries
 * @param remedy what would release it, as an instruction to the user
 */
public record Unreleased(
    String operator, String state, Reason reason, long entries, long bytes, String remedy)
    implements Evidence {

  /** Why it stays. */
  public enum Reason {
    /** Each record is kept, whatever its key. */
    EVERY_RECORD,
    /** Each key is kept, and the keys look like ids or times. */
    EVERY_KEY,
    /** Each record of a key added to its state, and put off the timeout that would release it. */
    RENEWED_TIMEOUT
  }
}
