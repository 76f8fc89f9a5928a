package io.github.flinkverify.datastream.internal.replay.copy;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * The first records and watermarks that one operator instance took in and emitted in the observed
 * run.
 */
public final class OperatorLog implements OperatorProbe.RecordListener {
  private static final int MOST_RECORDS = 2_000;
  private static final int MOST_BYTES = 4 << 20;

  private final OperatorProbe probe;
  private final AtomicLong sequence;
  private final List<Entry> inputs = new ArrayList<>();
  private final List<Entry> outputs = new ArrayList<>();
  private final Map<Object, Optional<TypeSerializer<Object>>> serializers = new HashMap<>();
  private final DataOutputSerializer scratch = new DataOutputSerializer(128);
  private long openedAt;
  private int recordsIn;
  private int recordsOut;
  private long bytes;
  private boolean full;
  private boolean stateful;
  private boolean listsState;
  private @Nullable String failure;

  /**
   * A record or, if it has no serializer, a watermark.
   *
   * @param sequence its place among the entries of all the job's logs
   * @param time the record's timestamp if it has one, or the watermark
   * @param clock the processing time at which it came
   */
  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  public record Entry(
      long sequence,
      int input,
      @Nullable OutputTag<?> tag,
      @Nullable Supplier<TypeSerializer<Object>> serializers,
      byte[] bytes,
      @Nullable Long time,
      long clock) {
    public boolean isRecord() {
      return serializers != null;
    }

    public TypeSerializer<Object> serializer() {
      return requireNonNull(serializers).get();
    }

    /** A new copy of the record. */
    public StreamRecord<Object> record() throws IOException {
      Object value = serializer().deserialize(new DataInputDeserializer(bytes));
      return time == null ? new StreamRecord<>(value) : new StreamRecord<>(value, time);
    }

    public long watermark() {
      return requireNonNull(time);
    }
  }

  private OperatorLog(OperatorProbe probe, AtomicLong sequence) {
    this.probe = probe;
    this.sequence = sequence;
  }

  /** Starts the log of an operator instance that has not opened. */
  public static void keep(OperatorProbe probe) {
    Deployment deployment = probe.task().deployment();
    OperatorLog log =
        new OperatorLog(probe, deployment.shared(-1, AtomicLong.class, AtomicLong::new));
    deployment
        .shared(probe.node().index(), Instances.class, Instances::new)
        .logs
        .putIfAbsent(probe.subtask(), log);
    probe.listen(log);
  }

  /** The logs of an operator's instances, up to the job's first restart. */
  static List<OperatorLog> of(JobProbe job, Node node) {
    return List.copyOf(
        job.deployments()
            .get(0)
            .shared(node.index(), Instances.class, Instances::new)
            .logs
            .values());
  }

  @Override
  public List<Check> serves() {
    return List.of(Check.STATE_GROWTH);
  }

  @Override
  public void opened() {
    openedAt = now();
    stateful = StateScan.isStateful(probe.operator());
    listsState = !States.listStates(probe.operator()).isEmpty();
  }

  /** Whether the operator had anywhere to keep state. One that has closed no longer shows it. */
  public boolean isStateful() {
    return stateful;
  }

  public boolean hasListState() {
    return listsState;
  }

  @Override
  public void before(int input, StreamRecord<Object> record) {
    full |= ++recordsIn > MOST_RECORDS;
    if (!full) {
      add(inputs, input, null, input, record);
    }
  }

  @Override
  public void beforeWatermark(int input, long watermark) {
    add(inputs, input, watermark);
  }

  @Override
  public void emits(@Nullable OutputTag<?> tag, StreamRecord<Object> record) {
    full |= ++recordsOut > MOST_RECORDS;
    if (!full) {
      add(outputs, 0, tag, tag == null ? "" : tag, record);
    }
  }

  @Override
  public void emitsWatermark(long watermark) {
    add(outputs, 0, watermark);
  }

  public OperatorProbe probe() {
    return probe;
  }

  public List<Entry> inputs() {
    return inputs;
  }

  public List<Entry> outputs() {
    return outputs;
  }

  public long openedAt() {
    return openedAt;
  }

  /** The size of all that the operator emitted, going by the records that it holds. */
  long bytesEmitted() {
    return Math.round(
        recordsOut
            * outputs.stream()
                .filter(Entry::isRecord)
                .mapToInt(entry -> entry.bytes().length)
                .average()
                .orElse(0));
  }

  /** Whether more came than it holds. */
  public boolean isFull() {
    return full;
  }

  /**
   * The calling thread's. That of a task is closed when its job ends, on a cluster of the test's
   * own.
   */
  static ClassLoader loader() {
    return Thread.currentThread().getContextClassLoader();
  }

  /** Drops the serializers that the task made, which can hold its class loader. */
  void leaveTask() {
    serializers.clear();
  }

  /** Why it could not be kept, or null. */
  @Nullable String failure() {
    return failure;
  }

  /** The serializer of the main output or of a side output. There is none if nothing reads it. */
  public Optional<TypeSerializer<Object>> outputSerializer(@Nullable OutputTag<?> tag) {
    return serializer(tag == null ? "" : tag);
  }

  private Optional<TypeSerializer<Object>> serializer(Object stream) {
    StreamConfig config = probe.config();
    return serializers.computeIfAbsent(
        stream,
        any ->
            Optional.ofNullable(
                stream instanceof Integer input
                    ? config.getTypeSerializerIn(input, loader())
                    : stream instanceof OutputTag<?> tag
                        ? config.getTypeSerializerSideOut(tag, loader())
                        : config.getTypeSerializerOut(loader())));
  }

  private void add(
      List<Entry> log,
      int input,
      @Nullable OutputTag<?> tag,
      Object stream,
      StreamRecord<Object> record) {
    try {
      TypeSerializer<Object> serializer = serializer(stream).orElse(null);
      if (serializer != null) {
        scratch.clear();
        serializer.serialize(record.getValue(), scratch);
        log.add(
            new Entry(
                sequence.getAndIncrement(),
                input,
                tag,
                () -> serializer(stream).orElseThrow(),
                scratch.getCopyOfBuffer(),
                record.hasTimestamp() ? record.getTimestamp() : null,
                now()));
        bytes += scratch.length();
        full = bytes > MOST_BYTES;
      }
    } catch (IOException | RuntimeException e) {
      full = true;
      failure = "its records cannot be serialized: " + Words.rootCause(e);
    }
  }

  private void add(List<Entry> log, int input, long watermark) {
    full |= log.size() > 4 * MOST_RECORDS;
    if (!full) {
      log.add(
          new Entry(sequence.getAndIncrement(), input, null, null, new byte[0], watermark, now()));
    }
  }

  private long now() {
    return probe.task().clock().absoluteTimeMillis();
  }

  private static final class Instances {
    final Map<Integer, OperatorLog> logs = new ConcurrentSkipListMap<>();
  }
}
