package io.github.flinkverify.table.internal.late;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.table.internal.flink.Drops;
import io.github.flinkverify.table.internal.flink.InputRows;
import io.github.flinkverify.table.internal.flink.Timing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;

/**
 * Counts rows for a window aggregation in two phases. The second phase drops and counts partial
 * results, so the first tells it here which rows each one stands for.
 */
final class TwoPhases {

  private final Map<Slice, Deque<Partial>> underWay = new HashMap<>();

  private record Slice(Object key, long end) {}

  private record Straggler(long time, long watermark, Object shown) {}

  private record Partial(long rows, List<Straggler> stragglers) {}

  private static TwoPhases of(OperatorProbe probe, Node local) {
    return probe.task().deployment().shared(local.index(), TwoPhases.class, TwoPhases::new);
  }

  private synchronized void sent(Slice slice, Partial partial) {
    underWay.computeIfAbsent(slice, any -> new ArrayDeque<>(1)).add(partial);
  }

  // There is none if it was in flight in a checkpoint that the job was restored from.
  private synchronized Partial received(Slice slice) {
    Deque<Partial> partials = underWay.get(slice);
    if (partials == null) {
      return new Partial(1, List.of());
    }
    if (partials.size() == 1) {
      underWay.remove(slice);
    }
    return partials.remove();
  }

  /** Watches the first phase. */
  static final class Local implements OperatorProbe.RecordListener {

    private final OperatorProbe probe;
    private final Arrivals arrivals;
    private final Map<Slice, List<Straggler>> buffered = new HashMap<>();

    Local(OperatorProbe probe, Arrivals arrivals) {
      this.probe = probe;
      this.arrivals = arrivals;
      TwoPhases phases = of(probe, probe.node());
      Drops.onPartial(
          probe.operator(),
          (key, end, rows) ->
              probe
                  .examination()
                  .guard(
                      List.of(Check.LATE_EVENTS),
                      () -> {
                        Slice slice = new Slice(key, end);
                        phases.sent(
                            slice,
                            new Partial(
                                rows,
                                Objects.requireNonNullElse(buffered.remove(slice), List.of())));
                      }));
    }

    @Override
    public void before(int input, StreamRecord<Object> record) throws Exception {
      long time = arrivals.arrived(0, record);
      if (time <= probe.watermark()) {
        RowData row = (RowData) record.getValue();
        InputRows rows = arrivals.rows(0);
        buffered
            .computeIfAbsent(
                new Slice(
                    Drops.groupKey(probe.operator(), row), Timing.sliceEnd(probe.operator(), row)),
                any -> new ArrayList<>())
            .add(new Straggler(time, probe.watermark(), rows.readable(rows.copy(row))));
      }
    }
  }

  /** Watches the second phase. */
  static final class Global extends CountedDrops {

    private final OperatorProbe probe;
    private final Arrivals arrivals;
    private final TwoPhases phases;
    private Partial current = new Partial(0, List.of());

    Global(OperatorProbe probe, Arrivals arrivals, Node local) {
      super(probe, arrivals);
      this.probe = probe;
      this.arrivals = arrivals;
      phases = of(probe, local);
    }

    @Override
    void arriving(int input, StreamRecord<Object> record) throws Exception {
      current =
          phases.received(
              new Slice(
                  arrivals.rows(0).select(record),
                  Timing.sliceEnd(probe.operator(), (RowData) record.getValue())));
    }

    @Override
    void dropped(int input, StreamRecord<Object> record) {
      List<Straggler> known = current.stragglers();
      for (long i = 0; i < current.rows(); i++) {
        // A subtask that was idle can hold rows that are late only by the others' watermarks.
        Straggler row =
            i < known.size()
                ? known.get((int) i)
                : new Straggler(
                    arrivals.time(0, record), probe.watermark(), "a row of the window that ends");
        arrivals.dropped(row.time(), row.watermark(), row.shown());
      }
    }
  }
}
