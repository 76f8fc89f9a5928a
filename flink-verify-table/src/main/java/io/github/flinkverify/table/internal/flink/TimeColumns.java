package io.github.flinkverify.table.internal.flink;

import static io.github.flinkverify.datastream.internal.flink.OperatorKinds.sql;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkField;
import io.github.flinkverify.datastream.internal.flink.Operators;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the planner's operators find a row's time. */
final class TimeColumns {

  private static final FlinkClass OLD_SLICING =
      sql("aggregate.window.processors.AbstractWindowAggProcessor").before("1.19");
  private static final FlinkField<Boolean> IN_EVENT_TIME =
      sql("window.tvf.common.WindowAggOperator")
          .since("1.19")
          .or(SqlKinds.ASYNC_WINDOW_AGGREGATION)
          .or(OLD_SLICING)
          .field("isEventTime");
  private static final FlinkField<Object> PROCESSOR =
      SqlKinds.WINDOW_AGGREGATION.field("windowProcessor");

  private static final FlinkClass SLICING =
      renamed("aggregate.window.processors.AbstractSlice%sWindowAggProcessor", "1.19")
          .or(OLD_SLICING)
          .or(
              sql("aggregate.asyncwindow.processors.AbstractAsyncStateSliceWindowAggProcessor")
                  .since("2.0"));
  private static final FlinkClass UNSLICING =
      renamed("aggregate.window.processors.Unslice%sWindowAggProcessor", "1.19");
  private static final FlinkClass RANKING =
      renamed("rank.window.processors.%sWindowRankProcessor", "1.18")
          .or(renamed("deduplicate.window.processors.RowTime%sWindowDeduplicateProcessor", "1.18"));
  private static final FlinkField<Object> SLICES =
      SLICING.or(SqlKinds.LOCAL_PHASE).field("sliceAssigner");
  private static final FlinkField<Object> SESSIONS = UNSLICING.field("unsliceAssigner");
  private static final FlinkField<ZoneId> ZONE =
      SLICING.or(UNSLICING).or(RANKING).or(SqlKinds.WINDOW_JOIN).field("shiftTimeZone");
  private static final FlinkField<ZoneId> LOCAL_ZONE = SqlKinds.LOCAL_PHASE.field("shiftTimezone");

  private static final FlinkField<Integer> ROWTIME =
      SqlKinds.windows(
              "slicing.SliceAssigners$AbstractSliceAssigner",
              "tvf.slicing.SliceAssigners$AbstractSliceAssigner")
          .or(sql("window.tvf.unslicing.UnsliceAssigners$SessionUnsliceAssigner").since("1.19"))
          .or(SqlKinds.GROUP_WINDOW)
          .or(SqlKinds.SESSION_FUNCTION)
          .or(SqlKinds.FIRST_ROW)
          .field("rowtimeIndex");
  private static final FlinkField<Integer> ORDERED_BY =
      SqlKinds.OVER.or(SqlKinds.SORT).field("rowTimeIdx");
  private static final FlinkField<Integer> INTERVAL_LEFT =
      SqlKinds.INTERVAL_JOIN.field("leftTimeIdx");
  private static final FlinkField<Integer> INTERVAL_RIGHT =
      SqlKinds.INTERVAL_JOIN.field("rightTimeIdx");
  private static final FlinkField<Integer> TEMPORAL_LEFT =
      SqlKinds.TEMPORAL_JOIN.field("leftTimeAttribute");
  private static final FlinkField<Integer> TEMPORAL_RIGHT =
      SqlKinds.TEMPORAL_JOIN.field("rightTimeAttribute");
  private static final FlinkField<Integer> WINDOW_END =
      RANKING
          .or(sql("window.tvf.unslicing.UnsliceAssigners$WindowedUnsliceAssigner").since("1.19"))
          .field("windowEndIndex");
  private static final FlinkField<Integer> WINDOW_LEFT =
      SqlKinds.WINDOW_JOIN.field("leftWindowEndIndex");
  private static final FlinkField<Integer> WINDOW_RIGHT =
      SqlKinds.WINDOW_JOIN.field("rightWindowEndIndex");

  private TimeColumns() {}

  static boolean isInProcessingTime(Object operator) {
    return Boolean.FALSE.equals(
        IN_EVENT_TIME.ifIn(IN_EVENT_TIME.isIn(operator) ? operator : PROCESSOR.ifIn(operator)));
  }

  /** What cuts the operator's windows into slices, if anything does. */
  static @Nullable Slices slices(Object operator) {
    Object assigner = SLICES.ifIn(logic(operator));
    return assigner == null ? null : new Slices(assigner);
  }

  /** The column with an input's event time, if the operator reads one. */
  static @Nullable Integer eventTime(Object operator, int input) {
    return first(
        operator,
        input == 0
            ? List.of(ROWTIME, ORDERED_BY, INTERVAL_LEFT, TEMPORAL_LEFT)
            : List.of(INTERVAL_RIGHT, TEMPORAL_RIGHT));
  }

  /** The column with the end of a row's window, if the row has been put in one already. */
  static @Nullable Integer windowEnd(Object operator, int input) {
    return first(operator, input == 0 ? List.of(WINDOW_END, WINDOW_LEFT) : List.of(WINDOW_RIGHT));
  }

  static ZoneId zone(Object operator) {
    Object logic = logic(operator);
    return (LOCAL_ZONE.isIn(logic) ? LOCAL_ZONE : ZONE).get(logic);
  }

  private static @Nullable Integer first(Object operator, List<FlinkField<Integer>> columns) {
    Object logic = logic(operator);
    Object holder =
        SLICES.isIn(logic) ? SLICES.get(logic) : SESSIONS.isIn(logic) ? SESSIONS.get(logic) : logic;
    return columns.stream()
        .map(column -> column.ifIn(holder))
        .filter(index -> index != null && index >= 0)
        .findFirst()
        .orElse(null);
  }

  private static Object logic(Object operator) {
    return PROCESSOR.isIn(operator) ? PROCESSOR.get(operator) : Operators.code(operator);
  }

  // Flink 2.0 put "SyncState" into the names of those that got an asynchronous twin.
  private static FlinkClass renamed(String name, String since) {
    return sql(name.replace("%s", ""))
        .since(since)
        .before("2.0")
        .or(sql(name.replace("%s", "SyncState")).since("2.0"));
  }
}
