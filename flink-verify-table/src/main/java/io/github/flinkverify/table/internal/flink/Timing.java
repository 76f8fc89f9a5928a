package io.github.flinkverify.table.internal.flink;

import static java.util.Objects.requireNonNull;

import java.time.ZoneId;
import java.util.function.ToLongFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.util.TimeWindowUtil;
import org.jspecify.annotations.Nullable;

/**
 * How an operator places the rows of one input in event time.
 *
 * @param time a row's event time or, if it has been put in a window already, the window's
 * @param deadline the lowest watermark at which a row is dropped, or null if a row alone does not
 *     tell
 */
public record Timing(ToLongFunction<RowData> time, @Nullable ToLongFunction<RowData> deadline) {

  /** The timing of an operator's input, or null if it does not work in event time. */
  public static @Nullable Timing of(Object operator, int input) {
    if (TimeColumns.isInProcessingTime(operator)) {
      return null;
    }
    Integer column =
        SqlKinds.PROCESS_FUNCTION.isInstance(operator)
            ? Drops.guardedColumn(operator, input)
            : TimeColumns.eventTime(operator, input);
    Slices slices = TimeColumns.slices(operator);
    if (slices != null) {
      ZoneId zone = TimeColumns.zone(operator);
      ToLongFunction<RowData> deadline = row -> closing(slices.lastWindowEnd(row), zone);
      return new Timing(column == null ? deadline : row -> InputRows.millis(row, column), deadline);
    }
    Integer end = TimeColumns.windowEnd(operator, input);
    if (end != null) {
      ZoneId zone = TimeColumns.zone(operator);
      ToLongFunction<RowData> closing = row -> closing(InputRows.millis(row, end), zone);
      return new Timing(closing, closing);
    }
    if (column == null) {
      return null;
    }
    ToLongFunction<RowData> time =
        row -> row.isNullAt(column) ? Long.MIN_VALUE : InputRows.millis(row, column);
    return new Timing(time, SqlKinds.PROCESS_FUNCTION.isInstance(operator) ? time : null);
  }

  /** The end of the slice of a window that an aggregation puts a row in. */
  public static long sliceEnd(Object operator, RowData row) {
    return requireNonNull(TimeColumns.slices(operator)).end(row);
  }

  private static long closing(long windowEnd, ZoneId zone) {
    return TimeWindowUtil.toEpochMillsForTimer(windowEnd - 1, zone);
  }
}
