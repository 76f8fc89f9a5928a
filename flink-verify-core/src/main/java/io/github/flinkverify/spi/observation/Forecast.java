package io.github.flinkverify.spi.observation;

/**
 * The size of one state at production's rate, as a full checkpoint would write it.
 *
 * @param eventsPerSecond what the sources that feed its operator read
 * @param keys the stated number of keys that it was worked out for, or 0 if that has no bearing on
 *     it
 * @param bytes the most that it holds once it has levelled off, or 0 if it never does
 * @param fillMillis about how long it takes to get there, or 0 if that is not known
 * @param bytesPerDay what it gains for ever, or 0
 */
public record Forecast(
    String operator,
    String state,
    double eventsPerSecond,
    long keys,
    double bytes,
    long fillMillis,
    double bytesPerDay)
    implements Evidence {
  public static final long DAY = 86_400_000;

  public boolean levelsOff() {
    return bytesPerDay == 0;
  }

  /** Its size so long after the job's first start. */
  public double bytesAfter(double millis) {
    return (millis < fillMillis ? bytes * millis / fillMillis : bytes) + bytesPerDay * millis / DAY;
  }
}
