package io.github.flinkverify.table.internal.flink;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.internal.reflect.Reflect;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Meter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.operators.window.tvf.combines.RecordsCombiner;
import org.apache.flink.table.runtime.util.WindowKey;
import org.jspecify.annotations.Nullable;

/**
 * What shows that an open SQL operator drops a row. Most have no API for it, and some no metric.
 */
public final class Drops {

  private Drops() {}

  /** The operator's own count of what it dropped from an input, or null if it keeps none. */
  public static @Nullable LongSupplier counter(Object operator, int input) {
    Object holder =
        Objects.requireNonNullElse(Reflect.find(operator, "helper"), Planned.code(operator));
    if (Reflect.find(
            holder, input == 0 ? "leftLateRecordsDroppedRate" : "rightLateRecordsDroppedRate")
        instanceof Meter side) {
      return side::getCount;
    }
    return Reflect.find(holder, "numLateRecordsDropped") instanceof Counter all
        ? all::getCount
        : null;
  }

  /** The time of the last row that a sort has emitted, or null. */
  public static @Nullable Long lastSorted(Object sort) throws IOException {
    return Reflect.<ValueState<Long>>get(sort, "lastTriggeringTsState").value();
  }

  /** The versions that a temporal join holds for the current key, by their time. */
  public static MapState<Long, ?> versions(Object join) {
    return Reflect.get(join, "rightState");
  }

  /** What a row at some time on one side of an interval join can meet on the other. */
  public static Reach reach(Object operator, int input, long time) {
    Object join = Planned.code(operator);
    String own = input == 0 ? "left" : "right";
    String other = input == 0 ? "right" : "left";
    long until = time + Reflect.<Long>get(join, own + "RelativeSize");
    return new Reach(
        time - Reflect.<Long>get(join, other + "RelativeSize"),
        until,
        Reflect.<Long>get(join, other + "ExpirationTime") < until
            ? Reflect.get(join, other + "Cache")
            : null);
  }

  /** The key that the first phase of a window aggregation groups a row under. */
  public static RowData groupKey(Object localPhase, RowData row) throws Exception {
    return Reflect.<KeySelector<RowData, RowData>>get(localPhase, "keySelector").getKey(row);
  }

  /** Tells of each partial result of a first phase, just before it is emitted. */
  public static void onPartial(Object localPhase, PartialListener listener) {
    Object buffer = Reflect.get(localPhase, "windowBuffer");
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
    RecordsCombiner own = Reflect.get(buffer, "combineFunction");
    Reflect.set(
        buffer,
        "combineFunction",
        Forwarding.wrap(RecordsCombiner.class, own, Map.of("combine", combine)));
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
