package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.spi.Condition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.WatermarkGaugeExposingOutput;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Sees what one operator instance emits, and shows it to the operators chained behind it. */
class OutputTap {

  protected final OperatorProbe probe;
  private final Output<StreamRecord<Object>> target;
  private final Output<StreamRecord<Object>> output;
  private final List<OperatorProbe> chained;
  private final boolean digesting;

  private BiPredicate<OutputTag<?>, StreamRecord<Object>> claimsSideOutput = (tag, record) -> false;
  private long records;
  private long digest;
  private long keptRecords;
  private long keptDigest;

  @SuppressWarnings("unchecked")
  OutputTap(
      OperatorProbe probe,
      StreamOperatorParameters<Object> parameters,
      List<OperatorProbe> chained) {
    this.probe = probe;
    this.target = parameters.getOutput();
    this.chained = chained;
    JobProbe job = probe.task().job();
    Condition condition = job.request().condition();
    digesting =
        condition.has(Condition.Change.EXPLAINING)
            || (condition.baseline() != null && probe.node().isSource());

    Forwarding.Interceptor collect =
        (arguments, original) -> {
          if (probe.task().isClosing()) {
            return null;
          }
          if (arguments.length == 1) {
            record((StreamRecord<Object>) arguments[0]);
          } else if (!claimsSideOutput.test(
              (OutputTag<?>) arguments[0], (StreamRecord<Object>) arguments[1])) {
            side((OutputTag<Object>) arguments[0], (StreamRecord<Object>) arguments[1]);
          }
          return null;
        };
    Forwarding.Interceptor watermark =
        (arguments, original) -> {
          if (!(arguments[0] instanceof Watermark mark)) {
            return original.call(arguments);
          }
          if (!probe.task().isClosing()) {
            watermark(mark);
          }
          return null;
        };
    Forwarding.Interceptor status =
        (arguments, original) -> {
          status((WatermarkStatus) arguments[0]);
          return null;
        };
    output =
        Forwarding.wrap(
            WatermarkGaugeExposingOutput.class,
            (WatermarkGaugeExposingOutput<StreamRecord<Object>>) target,
            Map.of("collect", collect, "emitWatermark", watermark, "emitWatermarkStatus", status));
  }

  /** The output to give to the operator. */
  final Output<StreamRecord<Object>> output() {
    return output;
  }

  void record(StreamRecord<Object> record) throws Exception {
    Object value = record.getValue();

    count(value);
    tell(null, record);
    show(null, record);
    target.collect(record);
  }

  void watermark(Watermark mark) throws Exception {
    for (OperatorProbe.RecordListener listener : probe.listeners()) {
      listener.emitsWatermark(mark.getTimestamp());
    }

    for (OperatorProbe next : chained) {
      next.beforeWatermark(0, mark);
    }
    target.emitWatermark(mark);
    for (OperatorProbe next : chained) {
      next.afterWatermark();
    }
  }

  void status(WatermarkStatus status) throws Exception {
    for (OperatorProbe next : chained) {
      next.beforeStatus(status);
    }
    target.emitWatermarkStatus(status);
  }

  /** Does what is due by the clock, on another thread. */
  void tick() {}

  /** Emits what it has held back. */
  void flush() throws Exception {}

  final void claimSideOutputs(BiPredicate<OutputTag<?>, StreamRecord<Object>> claims) {
    claimsSideOutput = claims;
  }

  /** Notes where the counts stand, since what follows may be taken back. */
  void markRestorePoint() {
    keptRecords = records;
    keptDigest = digest;
  }

  final long records() {
    return probe.task().deployment().isTakenBack() ? keptRecords : records;
  }

  final long digest() {
    return probe.task().deployment().isTakenBack() ? keptDigest : digest;
  }

  private void side(OutputTag<Object> tag, StreamRecord<Object> record) throws Exception {
    count(record.getValue());
    tell(tag, record);
    show(tag.getId(), record);
    target.collect(tag, record);
  }

  private void tell(@Nullable OutputTag<?> tag, StreamRecord<Object> record) {
    for (OperatorProbe.RecordListener listener : probe.listeners()) {
      listener.emits(tag, record);
    }
  }

  private void count(@Nullable Object value) {
    records++;
    if (digesting) {
      digest += UserValues.digest(value);
    }
  }

  private void show(@Nullable String tag, StreamRecord<Object> record) throws Exception {
    for (OperatorProbe next : chained) {
      if (Objects.equals(tag, next.node().inputTag())) {
        next.beforeRecord(0, record);
      }
    }
  }
}
