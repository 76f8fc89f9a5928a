package io.github.flinkverify.datastream.internal.probe;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.KafkaConnector;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.Tasks;
import io.github.flinkverify.datastream.internal.pace.SourceGate;
import io.github.flinkverify.datastream.internal.pace.SourcePacer;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.standin.SourceFunctionRelay;
import io.github.flinkverify.datastream.internal.standin.SourceLog;
import io.github.flinkverify.datastream.internal.standin.StoredPositions;
import io.github.flinkverify.spi.Condition;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Puts one source subtask behind its gate. */
final class SourceProbe implements SourceGate.Source {

  // A source that brings no record to its assigner must not keep the others waiting for its end.
  private static final int FRUITLESS_RECORDS = 8;
  private static final Duration NEVER_EMPTY = Duration.ofSeconds(30);
  private static final Duration BOUNDED_GRACE = Duration.ofSeconds(1);
  private static final Duration FIRST_GRACE = Duration.ofMillis(300);
  private static final Duration GRACE = Duration.ofMillis(30);

  private final OperatorProbe probe;
  private final OriginTap tap;
  private final SourcePacer pacer;
  private final @Nullable Object lock;
  private final @Nullable Duration fixedGrace;
  private final String id;
  private final SourceGate gate;
  private @Nullable List<OperatorProbe> assigners;
  private long assigned;
  private long emittedWhenAssigned;
  private final @Nullable SourceLog<Object> log;
  private final @Nullable StoredPositions positions;
  private @Nullable TypeSerializer<Object> serializer;
  private boolean standingIn;
  private boolean replaying;
  private volatile boolean busy;
  private volatile @Nullable Thread functionThread;
  private boolean polled;
  private volatile boolean ended;
  private volatile boolean holdingEnd;

  private SourceProbe(OperatorProbe probe, OriginTap tap) {
    this.probe = probe;
    this.tap = tap;
    Node node = probe.node();
    pacer = probe.task().deployment().pacer();
    lock =
        node.role() == Node.Role.SOURCE_FUNCTION ? Tasks.checkpointLock(probe.task().task()) : null;
    fixedGrace =
        Graphs.isInMemory(node.source()) ? NEVER_EMPTY : node.isBounded() ? BOUNDED_GRACE : null;
    id =
        String.format(
            Locale.ROOT,
            "%03d.%03d",
            probe.task().job().plan().sourceNumber(node),
            probe.subtask());
    JobProbe job = probe.task().job();
    boolean unknown = lock == null ? node.runsUsersCode() : !Graphs.isInMemory(node.source());
    log = job.isDisrupted() && unknown ? job.standIns().log(node, probe.subtask()) : null;
    positions = log != null && lock == null ? job.standIns().positions(node) : null;
    if (log != null && probe.task().deployment().isRestored()) {
      standingIn = job.standIns().standsInFor(node);
      if (standingIn) {
        log.restart();
      } else {
        log.clear();
      }
    }
    busy = lock == null;
    gate = pacer.join(this);
  }

  /** Taps a source that has opened, and returns its gate unless it needs none. */
  static @Nullable SourceProbe attach(OperatorProbe probe, OriginTap tap) {
    Node.Role role = probe.node().role();
    Tasks.redirectSource(probe.task().task(), tap.output());
    if (role == Node.Role.FED_SOURCE || probe.task().job().plan().isBatch()) {
      return null;
    }
    SourceProbe source = new SourceProbe(probe, tap);
    if (role == Node.Role.SOURCE) {
      Operators.changeReader(probe.operator(), source::gated);
    } else if (source.isRelayed()) {
      source.relay();
    }
    return source;
  }

  /** Holds a record back until its turn, and returns false if the job has had it already. */
  boolean admits(StreamRecord<Object> record) throws InterruptedException {
    busy = true;
    if (lock != null && functionThread == null) {
      functionThread = Thread.currentThread();
    }
    // Whether a reader stores its position shows only at a checkpoint, so its records are kept
    // until then.
    if (log != null && positions != null && !replaying && (standingIn || !positions.hasMoved())) {
      StreamRecord<Object> copy = record.copy(serializer().copy(record.getValue()));
      if (!log.add(copy, copy.getValue())) {
        return false;
      }
      log.advance();
    }
    gate.beforeRecord();
    return true;
  }

  void afterRecord() {
    busy = lock == null;
  }

  boolean isBusy() {
    Thread own = functionThread;
    return !ended && (busy || (own != null && own.getState() == Thread.State.RUNNABLE));
  }

  /** Whether a last watermark now comes from the end of its input, and not from the job's code. */
  boolean isAtItsEnd() {
    return ended || (lock != null && Tasks.isMailboxThread(probe.task().task()));
  }

  /**
   * Notes a restore point in its log. A relayed function says for itself if it stores its position.
   */
  void markRestorePoint(boolean snapshotted) {
    if (log != null && snapshotted == (positions != null)) {
      log.checkpoint(positions != null && positions.hasMoved());
    }
  }

  private boolean isRelayed() {
    return log != null && lock != null;
  }

  private void relay() {
    Deployment deployment = probe.task().deployment();
    SourceFunctionRelay.install(
        probe.operator(),
        probe.task().job().standIns().log(probe.node(), probe.subtask()),
        serializer(),
        requireNonNull(lock),
        () -> deployment.staged().isRestorePoint());
  }

  private TypeSerializer<Object> serializer() {
    if (serializer == null) {
      serializer = probe.task().task().getConfiguration().getTypeSerializerOut(probe.loader());
    }
    return serializer;
  }

  @Override
  public boolean holdsItsPosition() {
    return lock == null || isRelayed();
  }

  void beforeStraggler() throws InterruptedException {
    gate.beforeStraggler();
  }

  /** A source function's task ends with its last watermark, and can then take no checkpoint. */
  void afterLastWatermark() throws InterruptedException {
    if (lock == null || ended || !Tasks.isMailboxThread(probe.task().task())) {
      return;
    }
    ended = true;
    gate.ended();
    holdingEnd = true;
    while (gate.closed() != null && !probe.task().task().isCanceled()) {
      probe.task().mailbox().yield();
    }
    holdingEnd = false;
  }

  /** Wakes a task that is holding its end, since nothing tells it when it is cancelled. */
  void tick() {
    if (holdingEnd) {
      probe.task().settleSoon();
    }
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String label() {
    boolean parallel = probe.node().parallelism() > 1;
    return (parallel ? "subtask " + probe.subtask() + " of " : "")
        + "input "
        + (probe.task().job().plan().sourceNumber(probe.node()) + 1)
        + " (\""
        + probe.node().label()
        + "\")";
  }

  @Override
  public long rank() {
    if (assigners == null) {
      assigners =
          probe.task().job().plan().assignersBehind(probe.node()).stream()
              .flatMap(node -> probe.task().deployment().instances(node).stream())
              .filter(it ->
                  !it.node().vertex().equals(probe.node().vertex())
                      || it.subtask() == probe.subtask())
              .toList();
    }
    long lowest = assigners.isEmpty() ? tap.latest() : Long.MAX_VALUE;
    long reached = 0;
    for (OperatorProbe assigner : assigners) {
      lowest = Math.min(lowest, assigner.origin().latest());
      reached += assigner.recordsIn();
    }
    if (assigners.isEmpty() || reached != assigned) {
      assigned = reached;
      emittedWhenAssigned = tap.records();
    }
    if (tap.records() - emittedWhenAssigned > FRUITLESS_RECORDS) {
      return Long.MAX_VALUE;
    }
    // A stream of rules or the like sends the last watermark at once, to stay out of event time.
    return lowest == Long.MAX_VALUE ? Long.MIN_VALUE : lowest;
  }

  @Override
  public boolean goesLast() {
    JobProbe job = probe.task().job();
    return job.request()
        .condition()
        .departures()
        .contains(Condition.Departure.sourceLast(job.plan().sourceNumber(probe.node())));
  }

  @Override
  public boolean isBounded() {
    return fixedGrace != null;
  }

  @Override
  public Duration grace() {
    return fixedGrace != null
        ? fixedGrace
        : tap.records() == 0 && !probe.task().deployment().isRestored() ? FIRST_GRACE : GRACE;
  }

  @Override
  public void settle() {
    probe.task().settle();
  }

  @Override
  public @Nullable Object checkpointLock() {
    return lock;
  }

  @SuppressWarnings("unchecked")
  private SourceReader<Object, ?> gated(SourceReader<Object, ?> reader) {
    Forwarding.Interceptor poll =
        (arguments, original) -> poll(reader, (ReaderOutput<Object>) arguments[0]);
    Forwarding.Interceptor available =
        (arguments, original) -> {
          CompletableFuture<Void> closed = gate.closed();
          return closed != null
              ? closed
              : ended || hasBacklog()
                  ? CompletableFuture.completedFuture(null)
                  : reader.isAvailable();
        };
    return Forwarding.wrap(
        SourceReader.class, reader, Map.of("pollNext", poll, "isAvailable", available));
  }

  private InputStatus poll(SourceReader<Object, ?> reader, ReaderOutput<Object> output)
      throws Exception {
    if (!polled) {
      polled = true;
      restoreSplitWatermarks(output);
      // A restored bounded KafkaSource finds no new partition, and so never tells its readers that
      // none will come. They would wait for ever, through no fault of the job's.
      if (probe.task().deployment().isRestored()
          && probe.node().isBounded()
          && KafkaConnector.isSource(probe.node().source())) {
        reader.notifyNoMoreSplits();
      }
    }
    if (gate.closed() != null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    InputStatus status =
        hasBacklog() ? replay(output) : ended ? InputStatus.END_OF_INPUT : reader.pollNext(output);
    busy = status == InputStatus.MORE_AVAILABLE;
    if (status != InputStatus.END_OF_INPUT) {
      gate.looked();
      return status;
    }
    if (!ended) {
      ended = true;
      // Flink would send it after the turn, or not at all while the end is held back.
      tap.force(Long.MAX_VALUE);
      gate.ended();
    }
    return pacer.holdsEnds() ? InputStatus.NOTHING_AVAILABLE : status;
  }

  private boolean hasBacklog() {
    return standingIn && requireNonNull(log).backlog() > 0;
  }

  private InputStatus replay(ReaderOutput<Object> output) {
    StreamRecord<?> record = (StreamRecord<?>) requireNonNull(requireNonNull(log).next());
    replaying = true;
    output.collect(serializer().copy(record.getValue()), record.getTimestamp());
    replaying = false;
    log.advance();
    return InputStatus.MORE_AVAILABLE;
  }

  private void restoreSplitWatermarks(ReaderOutput<Object> output) {
    Map<String, Long> marks = probe.task().deployment().restored().bySplit(probe.node());
    for (String split : tap.splitStreams().keySet()) {
      Long mark = marks.get(split);
      if (mark != null && mark != Long.MIN_VALUE) {
        output
            .createOutputForSplit(split)
            .emitWatermark(new org.apache.flink.api.common.eventtime.Watermark(mark));
      }
    }
  }
}
