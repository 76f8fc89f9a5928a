package io.github.flinkverify.spi.observation;

/**
 * The most that the state of a whole job may come to in production.
 *
 * @param operator the job's name
 */
public record StateBudget(String operator, long bytes) implements Evidence {}
