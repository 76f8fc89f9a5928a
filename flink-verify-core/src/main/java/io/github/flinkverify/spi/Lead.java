package io.github.flinkverify.spi;

import io.github.flinkverify.spi.observation.Evidence;

/**
 * A condition under which a job's output changed away from the cluster. It is no finding until the
 * test itself fails under it.
 *
 * @param check the id of the check that is to try it
 */
public record Lead(String operator, String check, Condition condition) implements Evidence {}
