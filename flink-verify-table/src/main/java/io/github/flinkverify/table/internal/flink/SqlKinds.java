package io.github.flinkverify.table.internal.flink;

import static io.github.flinkverify.datastream.internal.flink.OperatorKinds.sql;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import java.util.stream.Stream;

/** The kinds of operator and function that the planner makes. */
public final class SqlKinds {

  public static final FlinkClass INTERVAL_JOIN = sql("join.interval.RowTimeIntervalJoin");
  public static final FlinkClass TEMPORAL_JOIN = sql("join.temporal.TemporalRowTimeJoinOperator");
  public static final FlinkClass SORT = sql("sort.RowTimeSortOperator");
  public static final FlinkClass FIRST_ROW =
      sql("deduplicate.RowTimeDeduplicateKeepFirstRowFunction").since("2.1");
  public static final FlinkClass PROCESS_FUNCTION =
      sql("process.AbstractProcessTableOperator").since("2.1");

  /** OVER aggregations in event time. */
  public static final FlinkClass OVER =
      any(
              "over.AbstractRowTimeUnboundedPrecedingOver",
              "over.RowTimeRangeBoundedPrecedingFunction",
              "over.RowTimeRowsBoundedPrecedingFunction")
          .or(sql("over.RowTimeUnboundedPrecedingOverFunctionV2").since("2.1"));

  /** Those that keep no more than some number of rows for a key. */
  public static final FlinkClass LIMITED_PER_KEY =
      any(
              "rank.AppendOnlyTopNFunction",
              "rank.UpdatableTopNFunction",
              "deduplicate.DeduplicateFunctionBase",
              "over.RowTimeRowsBoundedPrecedingFunction",
              "over.ProcTimeRowsBoundedPrecedingFunction")
          .or(TEMPORAL_JOIN)
          .or(sql("rank.async.AsyncStateAppendOnlyTopNFunction").since("2.0"));

  static final FlinkClass ASYNC_WINDOW_AGGREGATION =
      sql("window.async.tvf.common.AsyncStateWindowAggOperator").since("2.0");
  static final FlinkClass LOCAL_PHASE = sql("aggregate.window.LocalSlicingWindowAggOperator");
  static final FlinkClass WINDOW_AGGREGATION =
      windows("slicing.SlicingWindowOperator", "tvf.common.WindowAggOperator")
          .or(ASYNC_WINDOW_AGGREGATION);
  static final FlinkClass GROUP_WINDOW =
      windows("WindowOperator", "groupwindow.operator.WindowOperator");
  static final FlinkClass SESSION_FUNCTION =
      sql("window.tvf.operator.UnalignedWindowTableFunctionOperator").since("1.19");
  static final FlinkClass WINDOW_JOIN =
      sql("join.window.WindowJoinOperator")
          .or(sql("join.window.asyncprocessing.AsyncStateWindowJoinOperator").since("2.0"));

  /** Those that keep state or timers, and lose no row for being late. */
  public static final FlinkClass DROPS_NOTHING =
      any(
              "aggregate.GroupAggFunction",
              "aggregate.GroupTableAggFunction",
              "bundle.AbstractMapBundleOperator",
              "rank.AbstractTopNFunction",
              "deduplicate.DeduplicateFunctionBase",
              "join.stream.AbstractStreamingJoinOperator",
              "join.temporal.TemporalProcessTimeJoinOperator",
              "join.interval.ProcTimeIntervalJoin",
              "join.lookup.KeyedLookupJoinWrapper",
              "over.ProcTimeRangeBoundedPrecedingFunction",
              "over.ProcTimeRowsBoundedPrecedingFunction",
              "over.ProcTimeUnboundedPrecedingFunction",
              "sort.ProcTimeSortOperator",
              "sort.StreamSortOperator",
              "sink.SinkOperator",
              "sink.SinkUpsertMaterializer",
              "wmassigners.WatermarkAssignerOperator")
          .or(
              any(
                      "aggregate.async.AsyncStateGroupAggFunction",
                      "join.stream.asyncprocessing.AbstractAsyncStateStreamingJoinOperator")
                  .since("2.0"))
          .or(
              any(
                      "join.stream.StreamingMultiJoinOperator",
                      "join.deltajoin.StreamingDeltaJoinOperator",
                      "TableKeyedAsyncWaitOperator",
                      "over.NonTimeRangeUnboundedPrecedingFunction")
                  .since("2.1"))
          .or(
              any("over.NonTimeRowsUnboundedPrecedingFunction", "sink.SinkUpsertMaterializerV2")
                  .since("2.2"));

  private SqlKinds() {}

  /** Whether it is of a kind that can drop late rows, and has been set up so that it does not. */
  public static boolean isClearOfEventTime(Object operator) {
    if (PROCESS_FUNCTION.isInstance(operator)) {
      return Drops.guardsNoColumn(operator);
    }
    return TimeColumns.isInProcessingTime(operator)
        || ((GROUP_WINDOW.isInstance(operator) || SESSION_FUNCTION.isInstance(operator))
            && TimeColumns.eventTime(operator, 0) == null);
  }

  /** A class of the window package, by its names before and since Flink 1.19. */
  static FlinkClass windows(String before, String since) {
    return sql("window." + before).before("1.19").or(sql("window." + since).since("1.19"));
  }

  private static FlinkClass any(String... names) {
    return Stream.of(names).map(OperatorKinds::sql).reduce(FlinkClass::or).orElseThrow();
  }
}
