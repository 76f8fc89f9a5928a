package io.github.flinkverify.spi.observation;

import java.util.List;

/**
 * A good record that came out wrong from a copy of an operator, after that had skipped a damaged
 * one.
 *
 * @param expected what it emits for the good record otherwise
 */
public record SpoiltRecord(
    String operator, String damaged, String good, List<String> expected, List<String> emitted)
    implements Evidence {}
