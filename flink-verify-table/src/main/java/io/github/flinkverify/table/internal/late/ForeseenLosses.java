package io.github.flinkverify.table.internal.late;

import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Watches an operator that has no true count of its losses, by judging each row as it arrives. */
final class ForeseenLosses implements OperatorProbe.RecordListener {

  private final OperatorProbe probe;
  private final Arrivals arrivals;
  private final Rule rule;

  /** Sees every row, with the operator's state pointed at its key. */
  interface Rule {
    boolean loses(int input, Object key, long time, long watermark) throws Exception;
  }

  ForeseenLosses(OperatorProbe probe, Arrivals arrivals, Rule rule) {
    this.probe = probe;
    this.arrivals = arrivals;
    this.rule = rule;
  }

  @Override
  public void before(int input, StreamRecord<Object> record) throws Exception {
    if (!arrivals.isTimed(input)) {
      return;
    }
    long time = arrivals.arrived(input, record);
    if (rule.loses(input, arrivals.rows(input).select(record), time, probe.watermark())) {
      arrivals.dropped(input, record);
    }
  }
}
