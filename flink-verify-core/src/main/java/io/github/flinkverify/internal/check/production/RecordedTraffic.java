package io.github.flinkverify.internal.check.production;

import io.github.flinkverify.internal.recording.RecordingFiles;
import io.github.flinkverify.recording.RecordingException;
import io.github.flinkverify.spi.observation.Tolerance;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a recording of production shows of it. Its rows are in the order of their arrival. */
final class RecordedTraffic {
  // With fewer new keys than this in the second half, against the first, the keys have run out.
  private static final double LATE_NEW_KEYS = 0.1;
  private static final Map<List<Object>, RecordedTraffic> READ = new ConcurrentHashMap<>();

  private final String name;
  private final long[] times;
  private final @Nullable Long keys;

  private RecordedTraffic(Path file, String timeColumn, @Nullable String keyColumn) {
    name = String.valueOf(file.getFileName());
    LongStream.Builder all = LongStream.builder();
    Map<String, Long> firstRows = new HashMap<>();
    long[] rows = {0};

    try (Stream<Long> events =
        RecordingFiles.rows(file)
            .inZone(ZoneOffset.UTC)
            .map(row -> {
              if (keyColumn != null) {
                firstRows.putIfAbsent(row.text(keyColumn), rows[0]);
              }
              rows[0]++;
              return RecordingFiles.millis(row, timeColumn);
            })
            .read()) {
      events.forEach(all::add);
    }
    times = all.build().toArray();
    long late = firstRows.values().stream().filter(row -> 2 * row >= times.length).count();
    keys =
        keyColumn != null && late <= LATE_NEW_KEYS * (firstRows.size() - late)
            ? (long) firstRows.size()
            : null;
  }

  /**
   * Reads a file, once for as long as it stays the same.
   *
   * @throws RecordingException if it is missing or has a bad row
   */
  static RecordedTraffic of(Path file, String timeColumn, @Nullable String keyColumn) {
    return READ.computeIfAbsent(
        Arrays.asList(file, file.toFile().lastModified(), timeColumn, keyColumn),
        any -> new RecordedTraffic(file, timeColumn, keyColumn));
  }

  String name() {
    return name;
  }

  long events() {
    return times.length;
  }

  /** Events for each second of their own time, or null if no time passes in it. */
  @Nullable Double rate() {
    LongSummaryStatistics range = LongStream.of(times).summaryStatistics();
    return range.getMax() <= range.getMin()
        ? null
        : 1_000.0 * (times.length - 1) / (range.getMax() - range.getMin());
  }

  /** The furthest that an event is behind the newest before it. */
  long worstDelay() {
    long worst = 0;
    long newest = times[0];
    for (long time : times) {
      newest = Math.max(newest, time);
      worst = Math.max(worst, newest - time);
    }
    return worst;
  }

  /** The number of keys, or null if new ones were still coming at the end. */
  @Nullable Long keys() {
    return keys;
  }

  /** The events that a watermark so far behind the newest would make late. */
  long lost(long boundMillis, Tolerance tolerance) {
    long lost = 0;
    long newest = times[0];
    for (long time : times) {
      newest = Math.max(newest, time);
      lost += newest - boundMillis > tolerance.deadline(time) ? 1 : 0;
    }
    return lost;
  }
}
