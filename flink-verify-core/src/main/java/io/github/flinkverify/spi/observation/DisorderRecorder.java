package io.github.flinkverify.spi.observation;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows the records and watermarks of one watermark generator. It is not thread-safe. */
public final class DisorderRecorder {

  // A timestamp is an outlier when its distance from the rest dwarfs both their range and an hour.
  private static final int OUTLIER_FACTOR = 100;
  private static final long OUTLIER_MILLIS = Duration.ofHours(1).toMillis();

  private final Extreme newest = new Extreme(1);
  private final Extreme oldest = new Extreme(-1);
  private long events;
  private long worstDelay;
  private @Nullable Long bound;

  /** Notes a record. {@code text} is asked only for a record that may be an outlier. */
  public void event(long timestamp, Supplier<String> text) {
    if (events > 0) {
      worstDelay = Math.max(worstDelay, distance(timestamp, newest.first));
    }
    newest.offer(timestamp, text);
    oldest.offer(timestamp, text);
    events++;
  }

  /** Notes a watermark of the job's own, meaning that no record at or before it is expected. */
  public void watermark(long watermark) {
    if (events > 0 && watermark != Long.MAX_VALUE) {
      long lag = distance(watermark, newest.first) - 1;
      if (bound == null || lag < bound) {
        bound = lag;
      }
    }
  }

  /** What has been seen so far. */
  public Disorder disorder() {
    Disorder.Outlier ahead = newest.outlier(oldest.first);
    return new Disorder(worstDelay, bound, ahead != null ? ahead : oldest.outlier(newest.first));
  }

  // Saturates, since records without a timestamp carry MIN_VALUE.
  private static long distance(long from, long to) {
    long difference = to - from;
    boolean overflowed = ((to ^ from) & (to ^ difference)) < 0;
    return overflowed ? (to > from ? Long.MAX_VALUE : -Long.MAX_VALUE) : difference;
  }

  /** The two timestamps that lie furthest in one direction. */
  private final class Extreme {
    private final int direction;
    private long first;
    private long second;
    private String record = "";

    Extreme(int direction) {
      this.direction = direction;
    }

    void offer(long timestamp, Supplier<String> text) {
      long lead = direction * distance(first, timestamp);
      if (events == 0 || lead > 0) {
        record = events == 0 || lead >= OUTLIER_MILLIS ? text.get() : "";
        second = first;
        first = timestamp;
      } else if (events == 1 || direction * distance(second, timestamp) > 0) {
        second = timestamp;
      }
    }

    Disorder.@Nullable Outlier outlier(long oppositeEnd) {
      long gap = Math.abs(distance(second, first));
      long rest = Math.abs(distance(oppositeEnd, second));
      boolean far = events >= 3 && gap >= OUTLIER_MILLIS && gap / OUTLIER_FACTOR > rest;
      return far ? new Disorder.Outlier(record, first, second) : null;
    }
  }
}
