package io.github.flinkverify.spi.observation;

/**
 * The engine can grow a test's input, so that nothing need be guessed from this operator's short
 * curves.
 *
 * @param grown false if it could not do so here, for which there is an omission
 */
public record GrowthTried(String operator, boolean grown) implements Evidence {}
