package io.github.flinkverify.datastream.internal.flink;

import org.apache.flink.api.connector.source.lib.NumberSequenceSource;

/**
 * How long a generated source is. It says that it is bounded even if it counts to the last long.
 */
public final class Sequences {

  // Flink itself has depended on it only since 1.19.
  static final FlinkClass GENERATOR =
      FlinkClass.optional("org.apache.flink.connector.datagen.source.DataGeneratorSource");
  private static final FlinkField<NumberSequenceSource> NUMBERS = GENERATOR.field("numberSource");
  private static final long MOST_RECORDS = 50_000_000;

  private Sequences() {}

  /** Whether a source is a sequence too long for any test to read. */
  public static boolean isEndless(Object source) {
    NumberSequenceSource numbers =
        source instanceof NumberSequenceSource own ? own : NUMBERS.ifIn(source);
    return numbers != null && (double) numbers.getTo() - numbers.getFrom() > MOST_RECORDS;
  }
}
