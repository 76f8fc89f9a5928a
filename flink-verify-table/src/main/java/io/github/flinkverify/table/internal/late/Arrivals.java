package io.github.flinkverify.table.internal.late;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.spi.observation.LatenessRecorder;
import io.github.flinkverify.table.internal.flink.InputRows;
import io.github.flinkverify.table.internal.flink.Timing;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Notes the rows that reach one operator instance, and those that are lost. */
final class Arrivals {

  private final OperatorProbe probe;
  private final Node judge;
  private final LatenessRecorder recorder;
  private final Map<Integer, Side> sides = new HashMap<>();
  private @Nullable Long bound;
  private boolean waiting;

  private record Side(InputRows rows, Timing timing) {}

  /** The arrivals at an instance, on behalf of the operator that will keep or drop them. */
  Arrivals(OperatorProbe probe, Node judge) {
    this.probe = probe;
    this.judge = judge;
    recorder = probe.task().job().lateness(judge);
    Object operator = probe.operator();
    for (int input = 0; input < probe.inputs(); input++) {
      Timing timing = Timing.of(operator, input);
      if (timing != null) {
        sides.put(input, new Side(rowsOf(probe, input), timing));
      }
    }
    if (sides.values().stream().anyMatch(side -> side.timing().deadline() == null)) {
      recorder.lossesUnknown();
    }
  }

  static InputRows rowsOf(OperatorProbe probe, int input) {
    return new InputRows(probe.operator(), input, probe.config(), probe.loader());
  }

  /** Whether an input's rows have an event time that the operator acts on. */
  boolean isTimed(int input) {
    return sides.containsKey(input);
  }

  InputRows rows(int input) {
    return side(input).rows();
  }

  long time(int input, StreamRecord<Object> record) {
    return side(input).timing().time().applyAsLong((RowData) record.getValue());
  }

  /** Notes a row, and returns its time. */
  long arrived(int input, StreamRecord<Object> record) {
    long time = time(input, record);
    long watermark = probe.watermark();
    recorder.arrived(time, watermark);
    ToLongFunction<RowData> deadline = side(input).timing().deadline();
    if (deadline != null && !waiting) {
      // A window buffers its rows, and sets no timer until a watermark comes.
      waiting = true;
      probe.task().job().waitsFor(judge, deadline.applyAsLong((RowData) record.getValue()));
    }
    if (deadline != null && watermark != Long.MIN_VALUE && watermark != Long.MAX_VALUE) {
      if (bound == null) {
        bound = Objects.requireNonNullElse(probe.disorder().boundMillis(), 0L);
      }
      long margin = deadline.applyAsLong((RowData) record.getValue()) - watermark;
      if (margin <= bound) {
        recorder.overrun(1 - margin);
      }
    }
    return time;
  }

  /** Notes that the row at hand is lost. */
  void dropped(int input, StreamRecord<Object> record) {
    dropped(time(input, record), probe.watermark(), rows(input).readable(record.getValue()));
  }

  void dropped(long time, long watermark, Object shown) {
    recorder.dropped(time, watermark, () -> probe.settings().sample(shown));
  }

  private Side side(int input) {
    return requireNonNull(sides.get(input));
  }
}
