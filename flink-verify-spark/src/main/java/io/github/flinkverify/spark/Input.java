package io.github.flinkverify.spark;

import io.github.flinkverify.internal.script.Transcript;
import io.github.flinkverify.recording.Recording;
import io.github.flinkverify.spark.internal.script.QueryScriptRunner;
import io.github.flinkverify.spark.internal.script.Source;
import io.github.flinkverify.spi.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;

/** A streaming source that a test feeds, one micro-batch at a time. */
public final class Input<T> {

  private static final long END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();
  private static final int REPLAY_BATCHES = 10;
  private static final int LARGEST_REPLAY_BATCH = 10_000;

  private final String name;
  private final Encoder<T> encoder;
  private final QueryScriptRunner driver;
  private final Transcript transcript;
  private final Source source;
  private final Dataset<T> stream;
  private long watermark = Long.MIN_VALUE;

  Input(String name, Encoder<T> encoder, QueryScriptRunner driver, Transcript transcript) {
    this.name = name;
    this.encoder = encoder;
    this.driver = driver;
    this.transcript = transcript;
    this.source = driver.source(name, encoder);
    this.stream = driver.stream(source, encoder);
  }

  /** The stream to build the query on. */
  public Dataset<T> stream() {
    return stream;
  }

  /**
   * Sends events as one micro-batch, spread over the partitions. The job's watermark then moves as
   * they let it, so only a later step's events can be late.
   */
  @SafeVarargs
  public final void send(T... events) {
    List<T> batch = new ArrayList<>();
    for (T event : events) {
      batch.add(event);
    }
    send(batch);
  }

  /** As {@link #send(Object[])}. */
  public void send(List<? extends T> events) {
    requireOpen();
    if (events.stream().anyMatch(event -> event == null)) {
      throw new IllegalArgumentException("An event cannot be null.");
    }
    driver.send(name + ": send " + transcript.show(events), source, List.copyOf(events), encoder);
  }

  /** Sends a recording in ten batches, or in batches of 10,000 events if it is longer than that. */
  public void replay(Recording<? extends T> recording) {
    try (Stream<? extends T> events = recording.read()) {
      long length = events.limit(REPLAY_BATCHES * LARGEST_REPLAY_BATCH).mapToLong(it -> 1).sum();
      replay(recording, (int) Math.max(1, -Math.floorDiv(-length, REPLAY_BATCHES)));
    }
  }

  /**
   * Sends a recording in batches of a given size. Smaller batches move the watermark more often,
   * and so drop more: take what one trigger reads in production.
   */
  public void replay(Recording<? extends T> recording, int eventsPerBatch) {
    requireOpen();
    if (eventsPerBatch < 1) {
      throw new IllegalArgumentException(
          "A batch needs at least one event, not " + eventsPerBatch + ".");
    }
    try (Stream<? extends T> events = recording.read()) {
      long sent = 0;
      for (Iterator<? extends T> rest = events.iterator(); rest.hasNext(); ) {
        List<T> batch = new ArrayList<>();
        while (batch.size() < eventsPerBatch && rest.hasNext()) {
          batch.add(rest.next());
        }
        String range = Words.number(sent + 1) + " to " + Words.number(sent + batch.size());
        driver.send(name + ": replay events " + range + " of " + recording, source, batch, encoder);
        sent += batch.size();
      }
    }
  }

  /**
   * Moves this input's watermark to a time, as an event would that is the job's delay later. The
   * job's own events still move it too. A query with several inputs follows the slowest.
   *
   * @throws IllegalStateException if no query calls {@code withWatermark} on this input
   */
  public void watermark(Instant time) {
    requireOpen();
    long millis = time.toEpochMilli();
    if (millis < watermark || millis <= 0 || millis >= END_OF_TIME) {
      throw new IllegalArgumentException(
          "The watermark cannot move to %s: it must be after %s, and before the year 9999."
              .formatted(time, Instant.ofEpochMilli(Math.max(0, watermark))));
    }
    if (!driver.advance(name + ": watermark " + time, source, millis, false)) {
      throw new IllegalStateException(
          "No running query calls withWatermark() on "
              + name
              + ", so it has no watermark to move.");
    }
    watermark = millis;
  }

  /** Moves this input's watermark, if it has one, past every event. Nothing can be sent after. */
  public void end() {
    requireOpen();
    watermark = END_OF_TIME;
    driver.advance(name + ": end", source, END_OF_TIME, true);
  }

  private void requireOpen() {
    if (watermark == END_OF_TIME) {
      throw new IllegalStateException(name + " has ended.");
    }
  }
}
