package io.github.flinkverify.datastream.internal.replay.copy;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.plan.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RunnableFuture;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.StateObject;
import org.apache.flink.runtime.state.StateSnapshotContextSynchronousImpl;
import org.apache.flink.runtime.state.memory.MemCheckpointStreamFactory;
import org.apache.flink.streaming.api.operators.BoundedMultiInput;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactoryUtil;
import org.apache.flink.streaming.api.operators.StreamOperatorStateHandler;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.io.RecordProcessorUtils;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.concurrent.FutureUtils;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/** A new instance of an operator, made from its factory as a task would make it. */
public final class OperatorCopy {
  private static final CheckpointStreamFactory IN_MEMORY =
      new MemCheckpointStreamFactory(Integer.MAX_VALUE);

  private final Original original;
  private final Harness.Task task;
  private final StreamOperator<Object> operator;
  private final List<Port> ports = new ArrayList<>();
  private final boolean async;
  private long recordsIn;

  /** Takes what a copy emits. */
  interface Receiver {
    void record(@Nullable OutputTag<?> tag, StreamRecord<Object> record);

    default void watermark(long watermark) {}

    default void idle(boolean idle) {}
  }

  private record Port(
      ThrowingConsumer<StreamRecord<Object>, Exception> records,
      ThrowingConsumer<Watermark, Exception> watermarks,
      ThrowingConsumer<WatermarkStatus, Exception> statuses) {}

  @SuppressWarnings("unchecked")
  OperatorCopy(Original original, Harness.Task task, Receiver receiver) throws Exception {
    this.original = original;
    this.task = task;
    StreamOperatorFactory<Object> factory =
        InstantiationUtil.deserializeObject(original.factory(), task.loader());
    operator =
        StreamOperatorFactoryUtil.<Object, StreamOperator<Object>>createOperator(
                factory, task.flink, original.log().probe().config(), new Emitter(receiver), null)
            .f0;
    operator.initializeState(task.state);
    operator.open();
    async = Operators.hasAsyncState(operator);
    if (operator instanceof TwoInputStreamOperator) {
      TwoInputStreamOperator<Object, Object, Object> two =
          (TwoInputStreamOperator<Object, Object, Object>) operator;
      ports.add(
          new Port(
              RecordProcessorUtils.getRecordProcessor1(two),
              two::processWatermark1,
              two::processWatermarkStatus1));
      ports.add(
          new Port(
              RecordProcessorUtils.getRecordProcessor2(two),
              two::processWatermark2,
              two::processWatermarkStatus2));
    } else {
      for (Object each :
          operator instanceof MultipleInputStreamOperator<?> several
              ? several.getInputs()
              : List.of(operator)) {
        Input<Object> input = (Input<Object>) each;
        ports.add(
            new Port(
                RecordProcessorUtils.getRecordProcessor(input),
                input::processWatermark,
                input::processWatermarkStatus));
      }
    }
    countTimers();
  }

  public Original original() {
    return original;
  }

  /** Flink's own operator object. */
  public Object operator() {
    return operator;
  }

  public long recordsIn() {
    return recordsIn;
  }

  /** The watermark that its timers go by, or MIN_VALUE. */
  public long watermark() {
    return States.timers(operator).stream()
        .mapToLong(States.Timers::watermark)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  void record(int input, StreamRecord<Object> record) throws Exception {
    recordsIn++;
    ports.get(input).records().accept(record);
    askForWatermark();
    settle();
  }

  void watermark(int input, long watermark) throws Exception {
    ports.get(input).watermarks().accept(new Watermark(watermark));
    settle();
  }

  void idle(int input, boolean idle) throws Exception {
    ports.get(input).statuses().accept(idle ? WatermarkStatus.IDLE : WatermarkStatus.ACTIVE);
    settle();
  }

  void askForWatermark() {
    if (original.node().role() == Node.Role.ASSIGNER && task.asksForWatermarks()) {
      Operators.emitPeriodicWatermark(operator);
    }
  }

  /** Tells it that its input has ended. */
  void finish() throws Exception {
    for (int input = 1; input <= ports.size(); input++) {
      if (operator instanceof BoundedOneInput one) {
        one.endInput();
      } else if (operator instanceof BoundedMultiInput several) {
        several.endInput(input);
      }
    }
    operator.finish();
    settle();
  }

  /** Has it do all that it does for a checkpoint, without writing its state anywhere. */
  void checkpoint(long id) throws Exception {
    operator.prepareSnapshotPreBarrier(id);
    if (operator instanceof StreamOperatorStateHandler.CheckpointedStreamOperator checkpointed
        && !States.listStates(operator).isEmpty()) {
      checkpointed.snapshotState(
          new StateSnapshotContextSynchronousImpl(
              id, task.now(), IN_MEMORY, KeyGroupRange.of(0, 0), new CloseableRegistry()));
    }
    operator.notifyCheckpointComplete(id);
  }

  /** Takes a checkpoint that a new copy can start from. */
  OperatorSubtaskState snapshot(long id) throws Exception {
    operator.prepareSnapshotPreBarrier(id);
    OperatorSnapshotFutures written =
        operator.snapshotState(
            id, task.now(), CheckpointOptions.forCheckpointWithDefaultLocation(), IN_MEMORY);
    return OperatorSubtaskState.builder()
        .setManagedKeyedState(handles(written.getKeyedStateManagedFuture()))
        .setRawKeyedState(handles(written.getKeyedStateRawFuture()))
        .setManagedOperatorState(handles(written.getOperatorStateManagedFuture()))
        .setRawOperatorState(handles(written.getOperatorStateRawFuture()))
        .build();
  }

  void close() {
    try {
      operator.close();
    } catch (Exception | AssertionError | Work.Spent e) {
      // All that the copy could tell has been read by now.
    }
  }

  /** Completes the accesses to asynchronous state that it has begun. */
  void settle() {
    if (async) {
      Operators.drainStateAccess(operator);
      task.runMails();
    }
  }

  private void countTimers() {
    States.timers(operator)
        .forEach(timers -> timers.beforeTimer((domain, time) -> task.work.step()));
  }

  private static <T extends StateObject> StateObjectCollection<T> handles(
      RunnableFuture<SnapshotResult<T>> written) throws Exception {
    T handle = FutureUtils.runIfNotDoneAndGet(written).getJobManagerOwnedSnapshot();
    return handle == null ? StateObjectCollection.empty() : StateObjectCollection.singleton(handle);
  }

  private final class Emitter implements Output<StreamRecord<Object>> {
    private final Receiver receiver;

    Emitter(Receiver receiver) {
      this.receiver = receiver;
    }

    @Override
    public void collect(StreamRecord<Object> record) {
      task.work.step();
      receiver.record(null, record);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <X> void collect(OutputTag<X> tag, StreamRecord<X> record) {
      task.work.step();
      receiver.record(tag, (StreamRecord<Object>) record);
    }

    @Override
    public void emitWatermark(Watermark mark) {
      receiver.watermark(mark.getTimestamp());
    }

    @Override
    public void emitWatermarkStatus(WatermarkStatus status) {
      receiver.idle(status.isIdle());
    }

    @Override
    public void emitLatencyMarker(LatencyMarker marker) {}

    @Override
    public void emitRecordAttributes(RecordAttributes attributes) {}

    @Override
    public void close() {}
  }
}
