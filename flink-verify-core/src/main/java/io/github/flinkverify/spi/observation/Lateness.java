package io.github.flinkverify.spi.observation;

import java.util.List;

/**
 * How event time went at an operator that discards late records.
 *
 * @param events the records that reached it
 * @param dropped those discarded, or sent to a side output that nothing reads
 * @param exact false if {@code dropped} is only a lower bound
 * @param diverted the late records sent to a side output that is read
 * @param worst the few dropped records that were furthest behind, worst first
 * @param timeline an even sample of the arrivals, with a sample of the dropped ones
 * @param losses how many records each bound would lose, by rising bound; empty if unknown
 * @param terms the engine's words for the finding
 */
public record Lateness(
    long events,
    long dropped,
    boolean exact,
    long diverted,
    List<Dropped> worst,
    Disorder disorder,
    List<Arrival> timeline,
    List<Loss> losses,
    Terms terms) {

  /** A dropped record, as text, and the watermark that it met. */
  public record Dropped(String record, long timestamp, long watermark) {}

  /** The record that arrived at {@code index}. The watermark is MIN_VALUE before the first one. */
  public record Arrival(long index, long timestamp, long watermark, boolean dropped) {}

  /** The records that an out-of-orderness bound would lose. */
  public record Loss(long boundMillis, long events) {}

  /**
   * Phrases that differ between engines and operators.
   *
   * @param deadline what the records missed, such as "after their window had closed"
   * @param alternative a fix other than a higher bound, such as "send late events to a side output"
   */
  public record Terms(String deadline, String alternative) {}
}
