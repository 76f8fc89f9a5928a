package io.github.flinkverify.spi.observation;

/**
 * An input with no idleness that was far quieter than another in the test. When it was held open
 * and silent, a copy of the operator fired no timer.
 *
 * @param times how many different timestamps it had
 * @param timesElsewhere how many the other input had
 * @param silentMillis for how long the other input went on
 * @param timers the timers that were then waiting
 */
public record QuietInput(
    String operator, String input, long times, long timesElsewhere, long silentMillis, long timers)
    implements Evidence {}
