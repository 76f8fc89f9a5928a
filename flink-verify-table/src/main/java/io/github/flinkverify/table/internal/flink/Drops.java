package io.github.flinkverify.table.internal.flink;

import static io.github.flinkverify.datastream.internal.flink.OperatorKinds.sql;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkField;
import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Meter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.util.WindowKey;
import org.jspecify.annotations.Nullable;

/**
 * What shows that an open SQL operator drops a row. Most have no API for it, and some no metric.
 */
public final class Drops {

  private static final FlinkField<Object> JOIN_HELPER =
      SqlKinds.WINDOW_JOIN.field("helper").since("2.0");
  private static final FlinkClass JOIN_COUNTS =
      sql("join.window.WindowJoinOperator")
          .before("2.0")
          .or(sql("join.window.utils.WindowJoinHelper").since("2.0"));
  private static final FlinkField<Meter> LEFT_DROPS =
      JOIN_COUNTS.field("leftLateRecordsDroppedRate");
  private static final FlinkField<Meter> RIGHT_DROPS =
      JOIN_COUNTS.field("rightLateRecordsDroppedRate");
  private static final FlinkField<Counter> DROPS =
      SqlKinds.WINDOW_AGGREGATION
          .or(SqlKinds.GROUP_WINDOW)
          .or(SqlKinds.SESSION_FUNCTION)
          .or(SqlKinds.OVER)
          .field("numLateRecordsDropped");
  private static final FlinkField<ValueState<Long>> LAST_SORTED =
      SqlKinds.SORT.field("lastTriggeringTsState");
  private static final FlinkField<MapState<Long, ?>> VERSIONS =
      SqlKinds.TEMPORAL_JOIN.field("rightState");
  private static final FlinkField<Long> LEFT_SIZE =
      SqlKinds.INTERVAL_JOIN.field("leftRelativeSize");
  private static final FlinkField<Long> RIGHT_SIZE =
      SqlKinds.INTERVAL_JOIN.field("rightRelativeSize");
  private static final FlinkField<Long> LEFT_EXPIRY =
      SqlKinds.INTERVAL_JOIN.field("leftExpirationTime");
  private static final FlinkField<Long> RIGHT_EXPIRY =
      SqlKinds.INTERVAL_JOIN.field("rightExpirationTime");
  private static final FlinkField<MapState<Long, ?>> LEFT_ROWS =
      SqlKinds.INTERVAL_JOIN.field("leftCache");
  private static final FlinkField<MapState<Long, ?>> RIGHT_ROWS =
      SqlKinds.INTERVAL_JOIN.field("rightCache");
  private static final FlinkField<KeySelector<RowData, RowData>> GROUP_KEY =
      SqlKinds.LOCAL_PHASE.field("keySelector");
  private static final FlinkField<Object> BUFFER = SqlKinds.LOCAL_PHASE.field("windowBuffer");
  private static final FlinkClass COMBINING =
      SqlKinds.windows("combines.RecordsCombiner", "tvf.combines.RecordsCombiner");
  private static final FlinkField<Object> COMBINER =
      sql("aggregate.window.buffers.RecordsWindowBuffer").field("combineFunction");

  // Up to 2.2 a process table function drops every late row. Since then only its ORDER BY does.
  private static final FlinkField<List<?>> TABLES =
      SqlKinds.PROCESS_FUNCTION.field("tableSemantics");
  private static final FlinkField<Object> RUNNER =
      SqlKinds.PROCESS_FUNCTION.field("processTableRunner");
  private static final FlinkField<Long> RUNNER_WATERMARK =
      OperatorKinds.inSqlRuntime(FlinkClass.flink("table.runtime.generated.ProcessTableRunner"))
          .since("2.1")
          .before("2.3")
          .field("currentWatermark");
  private static final FlinkField<@Nullable Object[]> SORT_BUFFERS =
      sql("process.ProcessSetTableOperator").since("2.3").field("inputSortBuffers");
  private static final FlinkClass SORT_BUFFER = sql("process.InputSortBuffer").since("2.3");
  private static final FlinkField<Long> SORTED_UNTIL = SORT_BUFFER.field("triggeringWatermark");
  private static final FlinkField<Integer> TIME_COLUMN =
      SORT_BUFFER.or(sql("process.RuntimeTableSemantics").since("2.1")).field("timeColumn");

  private Drops() {}

  /** The operator's own count of what it dropped from an input, or null if it keeps none. */
  public static @Nullable LongSupplier counter(Object operator, int input) {
    if (SqlKinds.WINDOW_JOIN.isInstance(operator)) {
      return (input == 0 ? LEFT_DROPS : RIGHT_DROPS)
              .get(JOIN_HELPER.isIn(operator) ? JOIN_HELPER.get(operator) : operator)
          ::getCount;
    }
    Object code = Operators.code(operator);
    return DROPS.isIn(code) ? DROPS.get(code)::getCount : null;
  }

  /**
   * The latest time at which a process table function now drops the rows of an input with a guarded
   * column.
   */
  public static long droppedUntil(Object function, int input) {
    return SORT_BUFFERS.isIn(function)
        ? SORTED_UNTIL.get(SORT_BUFFERS.get(function)[input])
        : RUNNER_WATERMARK.get(RUNNER.get(function));
  }

  static boolean guardsNoColumn(Object function) {
    return IntStream.range(0, TABLES.get(function).size())
        .allMatch(input -> guardedColumn(function, input) == null);
  }

  /**
   * The column by which a process table function drops an input's late rows, or null if it keeps
   * them.
   */
  static @Nullable Integer guardedColumn(Object function, int input) {
    Object guard =
        input >= TABLES.get(function).size()
            ? null
            : SORT_BUFFERS.isIn(function)
                ? SORT_BUFFERS.get(function)[input]
                : RUNNER_WATERMARK.isIn(RUNNER.get(function))
                    ? TABLES.get(function).get(input)
                    : null;
    return guard == null || TIME_COLUMN.get(guard) < 0 ? null : TIME_COLUMN.get(guard);
  }

  /** The time of the last row that a sort has emitted, or null. */
  public static @Nullable Long lastSorted(Object sort) throws IOException {
    return LAST_SORTED.get(sort).value();
  }

  /** The versions that a temporal join holds for the current key, by their time. */
  public static MapState<Long, ?> versions(Object join) {
    return VERSIONS.get(join);
  }

  /** What a row at some time on one side of an interval join can meet on the other. */
  public static Reach reach(Object operator, int input, long time) {
    Object join = Operators.code(operator);
    boolean left = input == 0;
    long until = time + (left ? LEFT_SIZE : RIGHT_SIZE).get(join);
    return new Reach(
        time - (left ? RIGHT_SIZE : LEFT_SIZE).get(join),
        until,
        (left ? RIGHT_EXPIRY : LEFT_EXPIRY).get(join) < until
            ? (left ? RIGHT_ROWS : LEFT_ROWS).get(join)
            : null);
  }

  /** The key that the first phase of a window aggregation groups a row under. */
  public static RowData groupKey(Object localPhase, RowData row) throws Exception {
    return GROUP_KEY.get(localPhase).getKey(row);
  }

  /** Tells of each partial result of a first phase, just before it is emitted. */
  public static void onPartial(Object localPhase, PartialListener listener) {
    Object buffer = BUFFER.get(localPhase);
    Forwarding.Interceptor combine =
        (arguments, original) -> {
          WindowKey slice = (WindowKey) arguments[0];
          RowData key = ((BinaryRowData) slice.getKey()).copy();
          long end = slice.getWindow();
          Iterator<?> rows = (Iterator<?>) arguments[1];
          // The rows can be read only once, and the result is emitted as soon as they run out.
          Iterator<Object> counting =
              new Iterator<>() {
                private long count;

                @Override
                public boolean hasNext() {
                  boolean more = rows.hasNext();
                  if (!more) {
                    listener.emitting(key, end, count);
                  }
                  return more;
                }

                @Override
                public Object next() {
                  count++;
                  return rows.next();
                }
              };
          return original.call(new Object[] {slice, counting});
        };
    @SuppressWarnings("unchecked")
    Class<Object> type = (Class<Object>) COMBINING.type();
    COMBINER.set(buffer, Forwarding.wrap(type, COMBINER.get(buffer), Map.of("combine", combine)));
  }

  /** Hears of partial results. */
  public interface PartialListener {
    void emitting(RowData key, long sliceEnd, long rows);
  }

  /**
   * The times that a row's partners may have, both inclusive.
   *
   * @param kept the other side's rows for the current key, or null if the join will not look at
   *     them
   */
  public record Reach(long from, long until, @Nullable MapState<Long, ?> kept) {}
}
