package io.github.flinkverify.spi.observation;

import org.jspecify.annotations.Nullable;

/**
 * How far out of order records were where their watermarks were made.
 *
 * @param worstDelayMillis the furthest that a record was behind the newest one before it
 * @param boundMillis the least delay that the watermarks allowed. It is negative if they reached or
 *     passed the newest record, and null if they did not come from the job.
 * @param outlier the one record whose timestamp is far from all others, if there is one
 */
public record Disorder(
    long worstDelayMillis, @Nullable Long boundMillis, @Nullable Outlier outlier) {

  /** Nothing is known about the order. */
  public static final Disorder UNKNOWN = new Disorder(0, null, null);

  /** A record whose timestamp is far from {@code nearest}, that of the closest other record. */
  public record Outlier(String record, long timestamp, long nearest) {}

  /** Whether any record was behind the job's own watermark. */
  public boolean hasStragglers() {
    return boundMillis != null && worstDelayMillis > boundMillis;
  }

  /** The disorder seen by an operator that both streams feed. */
  public Disorder merge(Disorder other) {
    boolean otherIsWorse = other.worstDelayMillis > worstDelayMillis;
    Disorder worse = otherIsWorse ? other : this;
    Disorder milder = otherIsWorse ? this : other;
    return new Disorder(
        worse.worstDelayMillis,
        worse.boundMillis != null ? worse.boundMillis : milder.boundMillis,
        worse.outlier != null ? worse.outlier : milder.outlier);
  }
}
