package io.github.flinkverify.table.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.operators.window.tvf.common.ClockService;
import org.apache.flink.table.runtime.operators.window.tvf.slicing.SliceAssigner;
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

  private static final List<List<String>> TIME_COLUMNS =
      List.of(
          List.of("rowtimeIndex", "rowTimeIdx", "leftTimeIdx", "leftTimeAttribute"),
          List.of("rightTimeIdx", "rightTimeAttribute"));
  private static final List<List<String>> WINDOW_COLUMNS =
      List.of(List.of("windowEndIndex", "leftWindowEndIndex"), List.of("rightWindowEndIndex"));

  /** The timing of an operator's input, or null if it does not work in event time. */
  public static @Nullable Timing of(Object operator, int input) {
    if (Boolean.FALSE.equals(Reflect.find(operator, "isEventTime"))) {
      return null;
    }
    Object logic = logic(operator);
    if (Reflect.find(logic, "sliceAssigner") instanceof SliceAssigner slices) {
      ZoneId zone = zone(logic);
      ToLongFunction<RowData> deadline =
          row -> closing(slices.getLastWindowEnd(sliceEnd(operator, row)), zone);
      Integer column = column(slices, TIME_COLUMNS.get(0));
      return new Timing(column == null ? deadline : row -> InputRows.millis(row, column), deadline);
    }
    Object holder = Objects.requireNonNullElse(Reflect.find(logic, "unsliceAssigner"), logic);
    Integer end = column(holder, WINDOW_COLUMNS.get(input));
    if (end != null) {
      ZoneId zone = zone(logic);
      ToLongFunction<RowData> closing = row -> closing(InputRows.millis(row, end), zone);
      return new Timing(closing, closing);
    }
    Integer column = column(holder, TIME_COLUMNS.get(input));
    return column == null
        ? null
        : new Timing(
            row -> row.isNullAt(column) ? Long.MIN_VALUE : InputRows.millis(row, column), null);
  }

  /** The end of the slice of a window that an aggregation puts a row in. */
  public static long sliceEnd(Object operator, RowData row) {
    return Reflect.<SliceAssigner>get(logic(operator), "sliceAssigner")
        .assignSliceEnd(row, ClockService.ofSystem());
  }

  private static Object logic(Object operator) {
    Object processor = Reflect.find(operator, "windowProcessor");
    return processor != null ? processor : Planned.code(operator);
  }

  private static @Nullable Integer column(Object holder, List<String> fields) {
    return fields.stream()
        .map(field -> Reflect.<Integer>find(holder, field))
        .filter(index -> index != null && index >= 0)
        .findFirst()
        .orElse(null);
  }

  private static ZoneId zone(Object logic) {
    ZoneId zone = Reflect.find(logic, "shiftTimeZone");
    return zone != null ? zone : Reflect.get(logic, "shiftTimezone");
  }

  private static long closing(long windowEnd, ZoneId zone) {
    return TimeWindowUtil.toEpochMillsForTimer(windowEnd - 1, zone);
  }
}
