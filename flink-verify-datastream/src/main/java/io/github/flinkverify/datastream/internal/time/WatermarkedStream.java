package io.github.flinkverify.datastream.internal.time;

import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.DisorderRecorder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One stream of records that has a watermark of its own: a subtask's, or a split's. */
public final class WatermarkedStream {

  private final DisorderRecorder disorder = new DisorderRecorder();
  private final Settings settings;
  private final AtomicLong sequence;
  private final boolean ownWatermarks;
  private final Supplier<String> text = this::latestAsText;
  private @Nullable Object latest;
  private long events;
  private long lastSequence;
  private long watermark = Long.MIN_VALUE;
  private boolean canIdle;

  /**
   * One with no record yet.
   *
   * @param sequence counts the events of all the job's streams
   * @param ownWatermarks false if a script's watermarks stand in for the stream's
   */
  public WatermarkedStream(Settings settings, AtomicLong sequence, boolean ownWatermarks) {
    this.settings = settings;
    this.sequence = sequence;
    this.ownWatermarks = ownWatermarks;
    this.canIdle = !ownWatermarks;
  }

  /** Where a stream stood at one moment. */
  public record Standing(long events, long eventsSince, long watermark, boolean canIdle) {}

  public void event(Object record, long timestamp) {
    latest = record;
    disorder.event(timestamp, text);
    events++;
    lastSequence = sequence.incrementAndGet();
  }

  public void watermark(long next) {
    if (next > watermark && next != Long.MAX_VALUE && ownWatermarks) {
      watermark = next;
      disorder.watermark(next);
    }
  }

  /** Notes that the stream has a way to become idle. */
  public void canIdle() {
    canIdle = true;
  }

  public Standing standing() {
    return new Standing(events, sequence.get() - lastSequence, watermark, canIdle);
  }

  public Disorder disorder() {
    return disorder.disorder();
  }

  private String latestAsText() {
    return settings.sample(latest);
  }
}
