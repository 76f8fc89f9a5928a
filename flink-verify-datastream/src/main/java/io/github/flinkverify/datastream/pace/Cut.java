package io.github.flinkverify.datastream.pace;

import java.util.Map;

/**
 * Where the sources stop for a checkpoint.
 *
 * @param records how many they emit in all before it
 * @param bySource how many each one emits, to repeat an earlier cut exactly; or empty
 */
public record Cut(long records, Map<String, Long> bySource) {

  public Cut(long records) {
    this(records, Map.of());
  }
}
