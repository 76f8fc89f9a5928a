package io.github.flinkverify.spi.observation;

/**
 * Output of a copy of an operator that changed with a default of the JVM's.
 *
 * @param setting such as "time zone is Pacific/Kiritimati"
 * @param usual the first record that changed, as it is on this machine
 */
public record DefaultsMatter(String operator, String setting, String usual, String changed)
    implements Evidence {}
