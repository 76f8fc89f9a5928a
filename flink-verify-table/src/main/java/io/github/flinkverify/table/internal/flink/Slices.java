package io.github.flinkverify.table.internal.flink;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkMethod;
import org.apache.flink.table.data.RowData;

/** What cuts windows into slices. Its interface moved to another package in Flink 1.19. */
record Slices(Object assigner) {

  private static final FlinkClass ASSIGNER =
      SqlKinds.windows("slicing.SliceAssigner", "tvf.slicing.SliceAssigner");
  private static final FlinkMethod<Long> SLICE_END = ASSIGNER.method("assignSliceEnd", 2);
  private static final FlinkMethod<Long> LAST_WINDOW_END = ASSIGNER.method("getLastWindowEnd", 1);
  private static final FlinkMethod<Object> SYSTEM_CLOCK =
      SqlKinds.windows("slicing.ClockService", "tvf.common.ClockService").method("ofSystem", 0);

  /** The end of the slice that a row is in. */
  long end(RowData row) {
    return SLICE_END.call(assigner, row, SYSTEM_CLOCK.call(null));
  }

  /** The end of the last window that a row is in. */
  long lastWindowEnd(RowData row) {
    return LAST_WINDOW_END.call(assigner, end(row));
  }
}
