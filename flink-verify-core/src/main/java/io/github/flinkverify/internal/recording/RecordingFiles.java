package io.github.flinkverify.internal.recording;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.recording.RecordedRow;
import io.github.flinkverify.recording.Recording;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;

/** Reads a recording of which only the file and the column of times are known. */
public final class RecordingFiles {

  private RecordingFiles() {}

  /** Its rows: JSON Lines if its name says so, and otherwise CSV. */
  public static Recording<RecordedRow> rows(Path file) {
    boolean json = file.toString().toLowerCase(Locale.ROOT).matches(".*\\.(nd)?jsonl?(\\.gz)?");
    return json ? Recording.jsonLines(file) : Recording.csv(file);
  }

  /** A row's time, which it must have. */
  public static long millis(RecordedRow row, String timeColumn) {
    return requireNonNull(row.get(timeColumn, Instant.class), "the row has no time").toEpochMilli();
  }
}
