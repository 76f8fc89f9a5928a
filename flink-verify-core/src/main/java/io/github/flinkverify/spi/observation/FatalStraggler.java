package io.github.flinkverify.spi.observation;

/**
 * One of the test's own records, which made a copy of an operator throw when it came behind the
 * watermark.
 */
public record FatalStraggler(
    String operator, String record, long timestamp, long watermark, Thrown thrown)
    implements Evidence {}
