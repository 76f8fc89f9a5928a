package io.github.flinkverify.table;

import io.github.flinkverify.recording.RecordedRow;
import io.github.flinkverify.recording.Recording;
import io.github.flinkverify.table.internal.script.ScriptedTableInput;
import java.time.Instant;
import java.util.List;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Where a script sends rows: a table as a whole, or one of its partitions. Each call is a step.
 *
 * <p>A row has a value for each physical column, and then for each metadata column. A value is of
 * the column's Java type, or is a number that fits it, or a time in ISO 8601.
 */
public sealed class TableSender permits TableInput {

  final ScriptedTableInput feed;
  private final @Nullable Integer partition;

  TableSender(ScriptedTableInput feed, @Nullable Integer partition) {
    this.feed = feed;
    this.partition = partition;
  }

  /** Inserts one row. In an upsert table it replaces the row with the same key. */
  public final void insert(@Nullable Object... values) {
    send(Row.of(values == null ? new Object[1] : values));
  }

  /** Sends rows by position or by name, each with its kind, as a changelog would bring them. */
  public final void send(Row... changes) {
    feed.send(partition, List.of(changes));
  }

  /** Inserts the rows of a recording, in its order, matching its columns to the table's by name. */
  public final void replay(Recording<RecordedRow> recording) {
    feed.replay(partition, recording);
  }

  /**
   * Says that no more rows at or before this time are expected. For a {@code TIMESTAMP} column the
   * time is read in UTC.
   *
   * @throws IllegalStateException unless the table has scripted watermarks
   */
  public final void watermark(Instant time) {
    feed.scripted(partition).watermark(time);
  }

  /**
   * Stops holding back the watermark, until a row or a watermark is sent here.
   *
   * @throws IllegalStateException unless the table has scripted watermarks
   */
  public final void idle() {
    feed.scripted(partition).idle();
  }

  /** Sends the last watermark. When every input has ended, the job finishes. */
  public final void end() {
    feed.end(partition);
  }
}
