package io.github.flinkverify.table.internal.probe;

import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.table.internal.flink.InputRows;
import io.github.flinkverify.table.internal.flink.Planned;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;

/** Has the assigner of a {@code WATERMARK} clause emit after each row, and shows it their times. */
final class SqlWatermarks implements OperatorProbe.RecordListener {

  private final OperatorProbe probe;

  private SqlWatermarks(OperatorProbe probe) {
    this.probe = probe;
  }

  static void watch(OperatorProbe probe) {
    int column = Planned.timeColumn(probe.operator());
    probe
        .origin()
        .assigns(row -> InputRows.millis((RowData) row, column), Planned.canIdle(probe.operator()));
    probe.text().use(new InputRows(probe.operator(), 0, probe.config(), probe.loader())::readable);
    probe.listen(new SqlWatermarks(probe));
  }

  @Override
  public void opened() {
    Planned.emitEachWatermark(probe.operator());
  }

  @Override
  public void before(int input, StreamRecord<Object> record) {}
}
