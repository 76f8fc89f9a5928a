package io.github.flinkverify.spi.observation;

/**
 * How long an operator still takes a record after the watermark has passed its timestamp.
 *
 * @param graceMillis for how long it takes any record, as by an allowed lateness
 * @param windowsEveryMillis the time between the ends of its windows, or 0 if that is not fixed or
 *     not known
 * @param windowEnd the end of any one of those windows
 * @param lateEventsAreRead whether the records that come later still go to a side output that is
 *     read
 */
public record Tolerance(
    String operator,
    long graceMillis,
    long windowsEveryMillis,
    long windowEnd,
    boolean lateEventsAreRead)
    implements Evidence {

  /**
   * The lowest watermark at which a record misses a window. If their ends are not known, the lowest
   * at which it may.
   */
  public long deadline(long timestamp) {
    long rest =
        windowsEveryMillis == 0 ? 0 : Math.floorMod(windowEnd - 1 - timestamp, windowsEveryMillis);
    return timestamp + rest + Math.min(graceMillis, Long.MAX_VALUE / 2);
  }
}
