package io.github.flinkverify.datastream;

import io.github.flinkverify.datastream.internal.script.ScriptedInput;
import io.github.flinkverify.recording.Recording;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;

/** Where a script sends to: an input as a whole, or one of its partitions. Each call is a step. */
public sealed class Sender<T> permits Input {

  final ScriptedInput<T> feed;
  private final int partition;

  Sender(ScriptedInput<T> feed, int partition) {
    this.feed = feed;
    this.partition = partition;
  }

  /** Sends records. Each is fully processed before the next, whichever partition it takes. */
  @SafeVarargs
  public final void send(T... records) {
    feed.send(partition, Arrays.asList(records), null);
  }

  /** Sends a record with a timestamp that it does not carry itself, as Kafka's do not. */
  public final void sendAt(Instant timestamp, T record) {
    feed.send(partition, Collections.singletonList(record), timestamp.toEpochMilli());
  }

  /** Streams a recording through one partition, in its order, as a single step. */
  public final void replay(Recording<? extends T> recording) {
    feed.replay(partition, recording);
  }

  /**
   * Says that no more events at or before this time are expected.
   *
   * @throws IllegalStateException if the input takes its watermarks from the job
   */
  public final void watermark(Instant time) {
    watermark(time.toEpochMilli());
  }

  /** The same, in milliseconds since the epoch. */
  public final void watermark(long millis) {
    feed.watermark(partition, millis);
  }

  /**
   * Stops holding back the watermark, until a record or a watermark is sent here.
   *
   * @throws IllegalStateException if the input takes its watermarks from the job
   */
  public final void idle() {
    feed.idle(partition);
  }

  /** Sends the last watermark. When every input has ended, the job finishes. */
  public final void end() {
    feed.end(partition);
  }
}
