package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.state.FieldScan;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.List;

/**
 * Tells state that the test's own records release, as an order's end does its start. If the test
 * leaves some orders open, each repeat adds to them, though in production all may close.
 */
final class Leftovers {
  private static final int RECORDS = 200;
  private static final int LEAST_BYTES = 4;

  private Leftovers() {}

  /** Whether some record of the test's makes a state smaller, with no timer's help. */
  static boolean explain(Replay replay, GrowthRun.Curve curve) throws Exception {
    try (JobCopy job = replay.open(List.of(curve.original))) {
      job.holdWatermarks();
      Object operator = job.copy(curve.original).operator();
      StateHistory.Size before = StateHistory.Size.ZERO;
      for (int i = 0; i < Math.min(RECORDS, replay.input.arrivals().size()); i++) {
        replay.input.send(job, i);
        StateScan.Reading reading =
            (curve.kind == StateHistory.Kind.FIELD
                    ? FieldScan.of(operator)
                    : StateScan.of(operator))
                .get(curve.name);
        StateHistory.Size after = reading == null ? StateHistory.Size.ZERO : reading.size();
        // A list is one entry, however many elements it has.
        boolean oneEntryPerKey = curve.last().size().entries() == curve.last().size().keys();
        if (after.entries() < before.entries()
            || (oneEntryPerKey && after.bytes() <= before.bytes() - LEAST_BYTES)) {
          return true;
        }
        before = after;
      }
      return false;
    }
  }
}
