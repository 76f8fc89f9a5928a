package io.github.flinkverify.table.internal.late;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.table.internal.flink.Drops;
import io.github.flinkverify.table.internal.flink.InputRows;
import io.github.flinkverify.table.internal.flink.Planned;
import io.github.flinkverify.table.internal.flink.Timing;
import java.util.Objects;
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
  public void opened() {
    Object operator = probe.operator();
    if (Operators.isEventTimePattern(operator)) {
      // The engine counts for every pattern. Only the words are SQL's.
      probe.watchLateness(new Lateness.Terms("too late for MATCH_RECOGNIZE to see", KEEP_THEM));
      probe.text().use(new InputRows(operator, 0)::readable);
    } else if (Timing.of(operator, 0) != null) {
      watcher = choose(operator);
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

  private OperatorProbe.@Nullable RecordListener choose(Object operator) {
    if (Planned.isLocalPhase(probe.node())) {
      Node global = probe.task().job().plan().consumers(probe.node()).get(0);
      return new TwoPhases.Local(probe, new Arrivals(probe, global));
    }
    if (Planned.is(operator, "RowTimeIntervalJoin")) {
      return new ForeseenLosses(
          probe,
          declare("too late for the interval join to match"),
          new IntervalJoinRule(operator));
    }
    if (Planned.is(operator, "TemporalRowTimeJoinOperator")) {
      return new ForeseenLosses(
          probe,
          declare("too late for the temporal join to match"),
          new TemporalJoinRule(operator));
    }
    if (Planned.is(operator, "RowTimeSortOperator")) {
      return new ForeseenLosses(
          probe,
          declare("after ORDER BY had emitted later rows"),
          (input, key, time, watermark) ->
              time <= Objects.requireNonNullElse(Drops.lastSorted(operator), Long.MIN_VALUE));
    }
    if (Planned.is(operator, "RowTimeDeduplicateKeepFirstRowFunction")) {
      return new ForeseenLosses(
          probe, declare("too late for the deduplication to keep"), firstRowRule());
    }
    if (Drops.counter(operator, 0) == null) {
      return null;
    }
    boolean over = Planned.code(operator).getClass().getPackageName().endsWith(".over");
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
