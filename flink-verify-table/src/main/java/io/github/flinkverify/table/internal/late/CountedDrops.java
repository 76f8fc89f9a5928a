package io.github.flinkverify.table.internal.late;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.table.internal.flink.Drops;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Watches an operator that counts its drops: a row is lost if it makes the count go up. */
class CountedDrops implements OperatorProbe.RecordListener {

  private final OperatorProbe probe;
  private final Arrivals arrivals;
  private final boolean batchesState;
  private long counted;

  CountedDrops(OperatorProbe probe, Arrivals arrivals) {
    this.probe = probe;
    this.arrivals = arrivals;
    batchesState = Operators.hasAsyncState(probe.operator());
  }

  @Override
  public final void before(int input, StreamRecord<Object> record) throws Exception {
    counted = count(input);
    arriving(input, record);
  }

  @Override
  public final void after(int input, StreamRecord<Object> record) throws Exception {
    if (batchesState && arrivals.time(input, record) <= probe.watermark()) {
      Operators.drainStateAccess(probe.operator());
    }
    if (count(input) > counted) {
      dropped(input, record);
    }
  }

  void arriving(int input, StreamRecord<Object> record) throws Exception {
    arrivals.arrived(input, record);
  }

  void dropped(int input, StreamRecord<Object> record) {
    arrivals.dropped(input, record);
  }

  private long count(int input) {
    return requireNonNull(Drops.counter(probe.operator(), input)).getAsLong();
  }
}
