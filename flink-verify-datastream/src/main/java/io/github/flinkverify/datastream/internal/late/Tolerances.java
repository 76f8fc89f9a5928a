package io.github.flinkverify.datastream.internal.late;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.spi.observation.Tolerance;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.Window;

/** Reads from an operator how late a record may be, with no record and no code of the user's. */
final class Tolerances {
  private Tolerances() {}

  static Tolerance of(String label, Object operator, boolean lateEventsAreRead) {
    Operators.Windowing windowing = Operators.windowing(operator);
    if (windowing == null) {
      return new Tolerance(label, 0, 0, 0, lateEventsAreRead);
    }
    Class<?> kind = windowing.assigner().getClass();
    long grace = windowing.allowedLateness();
    if (kind == TumblingEventTimeWindows.class || kind == SlidingEventTimeWindows.class) {
      long end = firstEnd(windowing, 0);
      return new Tolerance(label, grace, firstEnd(windowing, end) - end, end, lateEventsAreRead);
    }
    long gap = kind == EventTimeSessionWindows.class ? firstEnd(windowing, 0) - 1 : 0;
    return new Tolerance(label, Math.max(grace, grace + gap), 0, 0, lateEventsAreRead);
  }

  private static long firstEnd(Operators.Windowing windowing, long timestamp) {
    return windowing
            .assigner()
            .assignWindows("", timestamp, EventTimeOperators.SYSTEM_TIME)
            .stream()
            .mapToLong(Window::maxTimestamp)
            .min()
            .orElse(timestamp)
        + 1;
  }
}
