package io.github.flinkverify.spi.observation;

/**
 * Something in how a job was put together that a test does not show, and production may.
 *
 * @param operator empty if it concerns the whole job
 * @param detail what its kind says
 */
public record Setup(String operator, Kind kind, String detail) implements Evidence {

  /** What was found. */
  public enum Kind {
    /** Nothing: the job was looked at. The detail says how much of it. */
    REVIEWED,
    /** A sink that commits at checkpoints, in a job that takes none. */
    NEVER_COMMITS,
    /**
     * Checkpoints whose barriers are not aligned. The operator is a sink that commits, if there is
     * one.
     */
    AT_LEAST_ONCE,
    /** A transaction timeout above a default broker's limit. The detail is its milliseconds. */
    TRANSACTION_TIMEOUT,
    /** An operator that waits for watermarks that never come. The detail names their origin. */
    NO_WATERMARKS
  }
}
