package io.github.flinkverify.spi.observation;

/**
 * A message at which a copy of a source's deserializer threw.
 *
 * @param message what it was, such as "a tombstone"
 */
public record FatalMessage(String operator, String deserializer, String message, Thrown thrown)
    implements Evidence {}
