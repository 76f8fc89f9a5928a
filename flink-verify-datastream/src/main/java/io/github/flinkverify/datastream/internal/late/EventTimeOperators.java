package io.github.flinkverify.datastream.internal.late;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorSupport;
import io.github.flinkverify.datastream.internal.state.Advice;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.StateHistory;
import org.apache.flink.streaming.api.datastream.CoGroupedStreams;
import org.apache.flink.streaming.api.windowing.assigners.GlobalWindows;
import org.apache.flink.streaming.api.windowing.assigners.MergingWindowAssigner;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.Window;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Watches windows, interval joins and patterns. */
public final class EventTimeOperators implements OperatorSupport {

  private static final String SIDE_OUTPUT = "send late events to a side output";
  static final WindowAssigner.WindowAssignerContext SYSTEM_TIME =
      new WindowAssigner.WindowAssignerContext() {
        @Override
        public long getCurrentProcessingTime() {
          return System.currentTimeMillis();
        }
      };

  @Override
  public void attach(OperatorProbe probe) {
    Object operator = probe.operator();
    Operators.Windowing windowing = Operators.windowing(operator);
    if (windowing != null || Operators.isPattern(operator)) {
      probe.examination().recognise();
    }
    if (windowing != null) {
      if (windowing.assigner() instanceof GlobalWindows) {
        probe.advise(new GlobalWindowAdvice(windowing.counted()));
      }
      if (windowing.assigner().isEventTime()) {
        // A session's end depends on its other records.
        boolean merging = windowing.assigner() instanceof MergingWindowAssigner;
        LateRecords.watch(
            probe,
            new Lateness.Terms(
                "after their window had closed",
                isJoin(operator) ? "give the join an allowedLateness" : SIDE_OUTPUT),
            merging ? null : record -> closingTime(windowing, record));
      }
    } else if (Operators.isIntervalJoin(operator)) {
      LateRecords.watch(
          probe,
          new Lateness.Terms("behind the watermark of an interval join", SIDE_OUTPUT),
          record -> record.getTimestamp() + 1);
    } else if (Operators.isEventTimePattern(operator)) {
      LateRecords.watch(
          probe,
          new Lateness.Terms("too late for the pattern to see", SIDE_OUTPUT),
          StreamRecord::getTimestamp);
    }
  }

  // Flink builds a window join as a coGroup, and neither can have a side output for late events.
  private static boolean isJoin(Object window) {
    Object function = Operators.userCode(window);
    return function != null && function.getClass().getEnclosingClass() == CoGroupedStreams.class;
  }

  private static long closingTime(Operators.Windowing windowing, StreamRecord<Object> record) {
    long end = record.getTimestamp();
    for (Window window :
        windowing.assigner().assignWindows(record.getValue(), record.getTimestamp(), SYSTEM_TIME)) {
      end = Math.max(end, window.maxTimestamp());
    }
    return end + windowing.allowedLateness() < end
        ? Long.MAX_VALUE
        : end + windowing.allowedLateness();
  }

  private record GlobalWindowAdvice(boolean counted) implements Advice {

    @Override
    public StateHistory.Retention retention(String state, StateHistory.Kind kind) {
      return counted && kind == StateHistory.Kind.WINDOW
          ? StateHistory.Retention.LIMITED_PER_KEY
          : StateHistory.Retention.UNLIMITED;
    }

    @Override
    public String remedy(String state, StateHistory.Kind kind) {
      return counted
          ? "a count window keeps each key's remainder for ever, so use a process function whose state has a time to live"
          : "a global window never closes, so have its trigger purge (PurgingTrigger.of), or add an evictor";
    }
  }
}
