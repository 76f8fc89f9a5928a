package io.github.flinkverify.datastream.internal.late;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.LatenessRecorder;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Notes each arrival at an operator, and has the operator itself say which ones it drops. */
final class LateRecords implements OperatorProbe.RecordListener {

  private static final OutputTag<Object> DROPPED =
      new OutputTag<>("flink-verify-dropped", TypeInformation.of(Object.class));

  private final OperatorProbe probe;
  private final LatenessRecorder recorder;
  private final @Nullable ToLongFunction<StreamRecord<Object>> deadline;
  private final Set<String> lateTags;
  private @Nullable Long bound;

  private LateRecords(
      OperatorProbe probe,
      LatenessRecorder recorder,
      @Nullable ToLongFunction<StreamRecord<Object>> deadline) {
    this.probe = probe;
    this.recorder = recorder;
    this.deadline = deadline;
    this.lateTags = Operators.divertLateRecords(probe.operator(), DROPPED);
  }

  /**
   * Watches an operator.
   *
   * @param deadline the lowest watermark at which a record is dropped, or null if that is not known
   */
  static void watch(
      OperatorProbe probe,
      Lateness.Terms terms,
      @Nullable ToLongFunction<StreamRecord<Object>> deadline) {
    LateRecords late = new LateRecords(probe, probe.watchLateness(terms), deadline);
    if (deadline == null) {
      late.recorder.lossesUnknown();
    }
    probe.listen(late);
    probe
        .task()
        .job()
        .report(
            Tolerances.of(
                probe.node().label(),
                probe.operator(),
                late.lateTags.stream().anyMatch(probe.node().readTags()::contains)));
    probe.claimSideOutputs(late::claims);
  }

  @Override
  public List<Check> serves() {
    return List.of(Check.LATE_EVENTS);
  }

  @Override
  public void before(int input, StreamRecord<Object> record) {
    long watermark = probe.watermark();
    recorder.arrived(record.getTimestamp(), watermark);
    if (deadline != null
        && watermark != Long.MIN_VALUE
        && watermark != Long.MAX_VALUE
        && record.hasTimestamp()) {
      if (bound == null) {
        bound = Objects.requireNonNullElse(probe.disorder().boundMillis(), 0L);
      }
      if (record.getTimestamp() - watermark <= bound && record.getTimestamp() != Long.MIN_VALUE) {
        long closes = deadline.applyAsLong(record);
        if (closes - watermark <= bound && closes != Long.MAX_VALUE) {
          recorder.overrun(watermark - closes + 1);
        }
      }
    }
  }

  private boolean claims(OutputTag<?> tag, StreamRecord<Object> record) {
    boolean ours = DROPPED.getId().equals(tag.getId());
    probe.examination().guard(serves(), () -> note(ours, tag, record));
    return ours;
  }

  private void note(boolean ours, OutputTag<?> tag, StreamRecord<Object> record) {
    if (ours) {
      Operators.countAsDropped(probe.operator());
    }
    if (lateTags.contains(tag.getId()) && probe.node().readTags().contains(tag.getId())) {
      recorder.diverted();
    } else if (ours || lateTags.contains(tag.getId())) {
      recorder.dropped(
          record.getTimestamp(),
          probe.watermark(),
          () -> probe.settings().sample(probe.text().of(record.getValue())));
    }
  }
}
