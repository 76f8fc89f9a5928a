package io.github.flinkverify.internal.check.production;

/**
 * What production sends towards one operator.
 *
 * @param eventsPerSecond what the sources that feed it read
 * @param testEvents what they read in the test
 * @param keys the most keys that there ever are, or 0 if new ones never stop
 */
public record Traffic(double eventsPerSecond, long testEvents, long keys) {

  /** The time in which production sends as many events as the test did. */
  public double millisPerTest() {
    return 1_000 * testEvents / eventsPerSecond;
  }
}
