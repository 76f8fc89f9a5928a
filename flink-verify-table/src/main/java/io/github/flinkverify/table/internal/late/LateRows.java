package io.github.flinkverify.table.internal.late;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.table.internal.flink.Drops;
import io.github.flinkverify.table.internal.flink.Planned;
import io.github.flinkverify.table.internal.flink.SqlKinds;
import io.github.flinkverify.table.internal.flink.Timing;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Picks the way to watch an operator, once it has opened and made its counters and state. */
public final class LateRows implements OperatorProbe.RecordListener {

  private static final String KEEP_THEM =
      "keep late rows in a second INSERT that compares their time with CURRENT_WATERMARK(), and filter them out of this one";

  private final OperatorProbe probe;
  private OperatorProbe.@Nullable RecordListener watcher;

  private LateRows(OperatorProbe probe) {
    this.probe = probe;
  }

  /** Watches an operator that the planner made, if it can lose rows. */
  public static void watch(OperatorProbe probe) {
    probe.listen(new LateRows(probe));
  }

  @Override
  public List<Check> serves() {
    return List.of(Check.LATE_EVENTS, Check.STALLED_WATERMARK);
  }

  @Override
  public void opened() {
    Object operator = probe.operator();
    if (Operators.isEventTimePattern(operator)) {
      // The engine counts for every pattern. Only the words are SQL's.
      probe.watchLateness(new Lateness.Terms("too late for MATCH_RECOGNIZE to see", KEEP_THEM));
      probe.text().use(Arrivals.rowsOf(probe, 0)::readable);
    } else if (IntStream.range(0, probe.inputs())
        .anyMatch(input -> Timing.of(operator, input) != null)) {
      watcher = choose(operator);
    }
    if (watcher != null || dropsNothing(operator)) {
      probe.examination().recognise();
    }
  }

  @Override
  public void before(int input, StreamRecord<Object> record) throws Exception {
    if (watcher != null) {
      watcher.before(input, record);
    }
  }

  @Override
  public void after(int input, StreamRecord<Object> record) throws Exception {
    if (watcher != null) {
      watcher.after(input, record);
    }
  }

  private boolean dropsNothing(Object operator) {
    return !StateScan.isStateful(operator)
        || Planned.is(operator, SqlKinds.DROPS_NOTHING)
        || SqlKinds.isClearOfEventTime(operator)
        || OperatorKinds.TABLE_FILE_SINK.isInstance(operator)
        || (OperatorKinds.dropsNothing(operator) && !States.isKeyed(operator));
  }

  private OperatorProbe.@Nullable RecordListener choose(Object operator) {
    if (Planned.is(operator, SqlKinds.PROCESS_FUNCTION)) {
      return new ForeseenLosses(
          probe,
          declare("too late for the process table function to see"),
          (input, key, time, watermark) -> time <= Drops.droppedUntil(operator, input));
    }
    if (Planned.isLocalPhase(probe.node())) {
      Node global = probe.task().job().plan().consumers(probe.node()).get(0);
      return new TwoPhases.Local(probe, new Arrivals(probe, global));
    }
    if (Planned.is(operator, SqlKinds.INTERVAL_JOIN)) {
      return new ForeseenLosses(
          probe,
          declare("too late for the interval join to match"),
          new IntervalJoinRule(operator));
    }
    if (Planned.is(operator, SqlKinds.TEMPORAL_JOIN)) {
      return new ForeseenLosses(
          probe,
          declare("too late for the temporal join to match"),
          new TemporalJoinRule(operator));
    }
    if (Planned.is(operator, SqlKinds.SORT)) {
      return new ForeseenLosses(
          probe,
          declare("after ORDER BY had emitted later rows"),
          (input, key, time, watermark) ->
              time <= Objects.requireNonNullElse(Drops.lastSorted(operator), Long.MIN_VALUE));
    }
    if (Planned.is(operator, SqlKinds.FIRST_ROW)) {
      return new ForeseenLosses(
          probe, declare("too late for the deduplication to keep"), firstRowRule());
    }
    if (Drops.counter(operator, 0) == null) {
      return null;
    }
    boolean over = Planned.is(operator, SqlKinds.OVER);
    Arrivals arrivals =
        declare(over ? "after the OVER window had moved on" : "after their window had closed");
    Node input = probe.task().job().plan().nodes().get(probe.node().inputs().get(0));
    return Planned.isLocalPhase(input)
        ? new TwoPhases.Global(probe, arrivals, input)
        : new CountedDrops(probe, arrivals);
  }

  // Flink counts a late duplicate as dropped, though it would have been dropped on time too.
  private ForeseenLosses.Rule firstRowRule() {
    SeenTimes seen =
        probe
            .task()
            .job()
            .deployments()
            .get(0)
            .shared(probe.node().index(), SeenTimes.class, SeenTimes::new);
    return (input, key, time, watermark) -> {
      boolean lost = time < watermark && seen.latestUntil(key, time) == null;
      seen.add(key, time);
      return lost;
    };
  }

  private Arrivals declare(String deadline) {
    probe.watchLateness(new Lateness.Terms(deadline, KEEP_THEM));
    return new Arrivals(probe, probe.node());
  }
}
