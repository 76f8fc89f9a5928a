package io.github.flinkverify.datastream.internal.probe;

import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.SourceFunctions;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.standin.StoredPositions;
import io.github.flinkverify.datastream.internal.time.EagerStrategy;
import io.github.flinkverify.datastream.internal.time.WatermarkedStream;
import io.github.flinkverify.spi.Condition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/** The output of a source or an assigner, where watermarks start and stragglers first show. */
public final class OriginTap extends OutputTap {

  // Past this many records, a watermark waits for a few more, unless one of them is behind it.
  private static final long EACH_WATERMARK_UNTIL = 20_000;
  private static final int RECORDS_PER_WATERMARK = 256;

  private final boolean supplied;
  private final List<WatermarkedStream> watermarkedStreams = new CopyOnWriteArrayList<>();
  private final @Nullable Reordering reordering;
  private @Nullable SourceProbe gate;
  private @Nullable WatermarkedStream ownStream;
  private @Nullable ToLongFunction<Object> ownTime;
  private long seen;
  private long latest = Long.MIN_VALUE;
  private @Nullable Watermark unsent;
  private boolean idle;
  private boolean leftEventTime;
  private @Nullable Object sourceCode;

  OriginTap(
      OperatorProbe probe,
      StreamOperatorParameters<Object> parameters,
      List<OperatorProbe> chained) {
    super(probe, parameters, chained);
    supplied = probe.task().job().plan().hasSuppliedWatermarks(probe.node());
    reordering =
        Reordering.of(
            probe,
            parameters,
            held -> super.record(ownTime == null ? held : new StreamRecord<>(held.getValue())));
  }

  /** Emits a watermark that is supplied, or one of a restore, whoever else makes them here. */
  public void force(long watermark) throws Exception {
    if (watermark <= latest) {
      return;
    }
    latest = watermark;
    if (watermark == Long.MAX_VALUE) {
      probe.task().job().silences().look(probe, true);
    }
    if (reordering != null) {
      reordering.advance(watermark);
    }
    unsent = new Watermark(watermark);
    if (watermark == Long.MAX_VALUE
        || (seen < EACH_WATERMARK_UNTIL && !probe.task().deployment().pacer().isRelaxed())) {
      sendWatermark();
    }
  }

  /** Marks the output idle or active, whoever else does so here. */
  public void force(WatermarkStatus status) throws Exception {
    if (idle != status.isIdle()) {
      flush();
      idle = status.isIdle();
      super.status(status);
    }
  }

  /** The event time of a record that it has emitted, or MIN_VALUE. */
  public long timeOf(StreamRecord<Object> record) {
    return ownTime == null ? record.getTimestamp() : ownTime.applyAsLong(record.getValue());
  }

  /** Whether its watermarks have a way to become idle. */
  public boolean canIdle() {
    return watermarkedStreams.stream().anyMatch(stream -> stream.standing().canIdle());
  }

  /** Asks the generators for a watermark, as the passing of processing time does. */
  public void askGenerators() throws Exception {
    Operators.emitPeriodicWatermark(probe.operator());
  }

  /**
   * Describes an assigner that has no strategy, and stamps no record.
   *
   * @param time reads a record's event time from its value
   */
  public void assigns(ToLongFunction<Object> time, boolean canIdle) {
    ownTime = time;
    if (canIdle && ownStream != null) {
      ownStream.canIdle();
    }
  }

  void made() {
    JobProbe job = probe.task().job();
    boolean periodic = job.plan().hasPeriodicWatermarks();
    boolean hasStrategy =
        !job.request().condition().has(Condition.Change.UNPACED)
            && Operators.changeStrategy(
                probe.operator(),
                strategy ->
                    new EagerStrategy(strategy, periodic, probe.task().clock(), this::newStream));
    if (probe.node().role() == Node.Role.SOURCE
        && job.isDisrupted()
        && probe.node().runsUsersCode()) {
      // Restored splits are handed over before the reader is gated.
      StoredPositions positions = job.standIns().positions(probe.node());
      Operators.changeNewReader(
          probe.operator(),
          reader -> {
            sourceCode = reader;
            return Forwarding.wrap(SourceReader.class, reader, positions.interceptors(reader));
          });
    }
    if (probe.node().role() == Node.Role.SOURCE_FUNCTION) {
      sourceCode = SourceFunctions.of(probe.operator());
    }
    if (!hasStrategy || (probe.node().isFed() && supplied)) {
      ownStream = newStream();
    }
  }

  void open() throws Exception {
    Node node = probe.node();
    Deployment deployment = probe.task().deployment();
    if (node.isSource()) {
      gate = SourceProbe.attach(probe, this);
    }
    long restored =
        deployment.restored().of(node, probe.subtask(), deployment.layout().parallelism(node));
    leftEventTime = restored == Long.MAX_VALUE;
    force(restored);
  }

  @Override
  void record(StreamRecord<Object> emitted) throws Exception {
    StreamRecord<Object> record =
        ownTime == null
            ? emitted
            : new StreamRecord<>(emitted.getValue(), ownTime.applyAsLong(emitted.getValue()));
    if ((gate == null || gate.admits(emitted))
        && !(probe.node().isSource() && probe.task().deployment().withholdsInput())) {
      pass(record, emitted);
    }
    if (gate != null) {
      gate.afterRecord();
    }
  }

  private void pass(StreamRecord<Object> record, StreamRecord<Object> emitted) throws Exception {
    if (record.hasTimestamp()) {
      if (ownStream != null) {
        ownStream.event(probe.text().of(record.getValue()), record.getTimestamp());
      }
      if (record.getTimestamp() <= latest && latest != Long.MIN_VALUE) {
        flush();
        probe.task().beforeStraggler();
      }
    }
    if (++seen % RECORDS_PER_WATERMARK == 0) {
      sendWatermark();
    }
    if (reordering == null) {
      super.record(emitted);
    } else {
      reordering.offer(record, latest);
    }
  }

  @Override
  void watermark(Watermark mark) throws Exception {
    long watermark = mark.getTimestamp();
    if (watermark == Long.MAX_VALUE && latest != Long.MAX_VALUE) {
      leftEventTime =
          gate != null
              ? !gate.isAtItsEnd()
              : probe.node().isSource() || probe.watermark() != Long.MAX_VALUE;
    }
    if (!supplied || watermark == Long.MAX_VALUE) {
      if (ownStream != null) {
        ownStream.watermark(watermark);
      }
      force(watermark);
    }
    if (gate != null && watermark == Long.MAX_VALUE) {
      gate.afterLastWatermark();
    }
  }

  @Override
  void status(WatermarkStatus status) throws Exception {
    if (!supplied) {
      if (status.isIdle()) {
        watermarkedStreams.forEach(WatermarkedStream::canIdle);
      }
      force(status);
    }
  }

  @Override
  void flush() throws Exception {
    if (reordering != null) {
      reordering.advance(latest);
    }
    sendWatermark();
  }

  @Override
  void tick() {
    if (gate != null) {
      gate.tick();
    }
  }

  boolean hasSuppliedWatermarks() {
    return supplied;
  }

  /** Whether it has sent the last watermark while its input goes on, as a stream of rules may. */
  boolean hasLeftEventTime() {
    return leftEventTime;
  }

  /** A source's own function or reader, from behind what we have put around it. */
  public Object sourceCode() {
    return requireNonNullElse(sourceCode, probe.operator());
  }

  void beforeRestorePoint() {
    if (gate != null) {
      gate.markRestorePoint(false);
    }
  }

  @Override
  void markRestorePoint() {
    super.markRestorePoint();
    if (gate != null) {
      gate.markRestorePoint(true);
    }
  }

  /** Whether it is a source that has, or is passing on, a record. Any thread may ask. */
  public boolean isBusy() {
    return gate != null && gate.isBusy();
  }

  long latest() {
    return latest;
  }

  void beforeStraggler() throws InterruptedException {
    if (gate != null) {
      gate.beforeStraggler();
    }
  }

  /** Every stream it has had. The first is that of the subtask as a whole. */
  List<WatermarkedStream> watermarkedStreams() {
    return watermarkedStreams;
  }

  /** The streams of the splits that it is reading, by split id. */
  Map<String, WatermarkedStream> splitStreams() {
    Map<String, WatermarkedStream> splits = new TreeMap<>();
    Operators.splitGenerators(probe.operator())
        .forEach((split, generator) -> {
          if (generator instanceof EagerStrategy.Generator eager) {
            splits.put(split, eager.watermarked());
          }
        });
    return splits;
  }

  private WatermarkedStream newStream() {
    WatermarkedStream watermarked = probe.task().job().newStream(!supplied);
    watermarkedStreams.add(watermarked);
    return watermarked;
  }

  private void sendWatermark() throws Exception {
    Watermark mark = unsent;
    unsent = null;
    // An input that will be read again must not fire timers now.
    boolean withheld =
        probe.task().deployment().withholdsInput() && probe.task().job().isDisrupted();
    if (mark != null && !withheld) {
      super.watermark(mark);
    }
  }
}
