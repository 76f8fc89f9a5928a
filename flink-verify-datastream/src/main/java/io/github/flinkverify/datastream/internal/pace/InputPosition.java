package io.github.flinkverify.datastream.internal.pace;

import java.util.Map;

/**
 * Where the sources stop for a checkpoint.
 *
 * @param records how many they emit in all before it
 * @param bySource how many each one emits, to repeat an earlier cut exactly; or empty
 */
public record InputPosition(long records, Map<String, Long> bySource) {

  public InputPosition(long records) {
    this(records, Map.of());
  }
}
