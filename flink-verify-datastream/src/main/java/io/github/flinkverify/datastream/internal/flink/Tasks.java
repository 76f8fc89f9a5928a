package io.github.flinkverify.datastream.internal.flink;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.apache.flink.core.fs.AutoCloseableRegistry;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.runtime.io.network.api.writer.ChannelSelectorRecordWriter;
import org.apache.flink.runtime.io.network.api.writer.RecordWriter;
import org.apache.flink.runtime.io.network.api.writer.RecordWriterDelegate;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.plugable.DeserializationDelegate;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.io.AbstractStreamTaskNetworkInput;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput;
import org.apache.flink.streaming.runtime.io.StreamInputProcessor;
import org.apache.flink.streaming.runtime.io.StreamMultipleInputProcessor;
import org.apache.flink.streaming.runtime.io.StreamOneInputProcessor;
import org.apache.flink.streaming.runtime.io.StreamTaskSourceInput;
import org.apache.flink.streaming.runtime.partitioner.RebalancePartitioner;
import org.apache.flink.streaming.runtime.partitioner.ShufflePartitioner;
import org.apache.flink.streaming.runtime.tasks.OperatorChain;
import org.apache.flink.streaming.runtime.tasks.SourceOperatorStreamTask;
import org.apache.flink.streaming.runtime.tasks.SourceStreamTask;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.mailbox.MailboxMetricsController;
import org.apache.flink.streaming.runtime.tasks.mailbox.MailboxProcessor;
import org.apache.flink.util.concurrent.Executors;

/** A running task's private parts. Flink has no hook between its mailbox loop and its operators. */
public final class Tasks {

  private static final FlinkClass TASK = FlinkClass.of(StreamTask.class);
  private static final FlinkField<StreamInputProcessor> PROCESSOR = TASK.field("inputProcessor");
  private static final FlinkField<RecordWriterDelegate<?>> WRITERS = TASK.field("recordWriter");
  private static final FlinkField<MailboxProcessor> MAILBOX = TASK.field("mailboxProcessor");
  private static final FlinkField<Object> CHANNEL_IO = TASK.field("channelIOExecutor");
  private static final FlinkField<Boolean> CLOSED = TASK.field("closedOperators");
  private static final FlinkField<AutoCloseableRegistry> RESOURCES = TASK.field("resourceCloser");
  private static final FlinkField<Object> CHAIN = TASK.field("operatorChain");
  private static final FlinkField<StateBackend> BACKEND = TASK.field("stateBackend");
  private static final FlinkField<Object> LOCK =
      FlinkClass.of(SourceStreamTask.class).field("lock");
  private static final FlinkField<Object> SOURCE_OUTPUT =
      FlinkClass.of(SourceOperatorStreamTask.class).field("output");
  private static final FlinkField<Output<?>> SOURCE_TARGET =
      FlinkClass.of(SourceOperatorStreamTask.AsyncDataOutputToOutput.class).field("output");
  private static final FlinkField<Output<?>> MAIN_OUTPUT =
      FlinkClass.of(OperatorChain.class).field("mainOperatorOutput");

  private static final FlinkField<Object[]> PROCESSORS =
      FlinkClass.of(StreamMultipleInputProcessor.class).field("inputProcessors");
  private static final FlinkClass ONE_INPUT = FlinkClass.of(StreamOneInputProcessor.class);
  private static final FlinkField<Object> INPUT = ONE_INPUT.field("input");
  private static final FlinkField<PushingAsyncDataInput.DataOutput<Object>> OUTPUT =
      ONE_INPUT.field("output");
  private static final FlinkField<DeserializationDelegate<Object>> DESERIALIZER =
      FlinkClass.of(AbstractStreamTaskNetworkInput.class).field("deserializationDelegate");
  private static final FlinkField<ResultPartitionWriter> PARTITION =
      FlinkClass.of(RecordWriter.class).field("targetPartition");
  private static final FlinkField<Object> SELECTOR =
      FlinkClass.of(ChannelSelectorRecordWriter.class).field("channelSelector");
  private static final FlinkField<Integer> NEXT_CHANNEL =
      FlinkClass.of(RebalancePartitioner.class).field("nextChannelToSendTo");
  private static final FlinkField<Random> RANDOM =
      FlinkClass.of(ShufflePartitioner.class).field("random");
  private static final FlinkField<Object> MAILBOX_METRICS =
      FlinkClass.of(MailboxProcessor.class).field("mailboxMetricsControl");
  private static final FlinkField<Boolean> STARTED =
      FlinkClass.of(MailboxMetricsController.class).field("started");

  private Tasks() {}

  /** Wraps the step that the mailbox loop repeats. A task of a {@code SourceFunction} has none. */
  public static void interceptInput(StreamTask<?, ?> task, Forwarding.Interceptor processInput) {
    StreamInputProcessor processor = PROCESSOR.getNullable(task);
    if (processor != null) {
      PROCESSOR.set(
          task,
          Forwarding.wrap(
              StreamInputProcessor.class, processor, Map.of("processInput", processInput)));
    }
  }

  /**
   * Taps each network input. Wrapping the operator instead would hide the interfaces that the task
   * looks for on it. Call this before {@link #interceptInput}.
   *
   * @param taps the interceptors for the {@code DataOutput} of the input at an index
   * @param consumed runs for each record, watermark or status taken off a channel
   */
  public static void tapInputs(
      StreamTask<?, ?> task,
      IntFunction<Map<String, Forwarding.Interceptor>> taps,
      Runnable consumed) {
    Object processor = PROCESSOR.getNullable(task);
    Object[] several = PROCESSORS.ifIn(processor);
    Object[] inputs =
        several != null ? several : processor == null ? new Object[0] : new Object[] {processor};
    for (int i = 0; i < inputs.length; i++) {
      Object input = INPUT.get(inputs[i]);
      DeserializationDelegate<Object> delegate = DESERIALIZER.ifIn(input);
      if (delegate != null) {
        DESERIALIZER.set(input, new Counting(delegate, consumed));
      }
      if (!(input instanceof StreamTaskSourceInput)) {
        PushingAsyncDataInput.DataOutput<Object> output = OUTPUT.get(inputs[i]);
        OUTPUT.set(
            inputs[i],
            Forwarding.wrap(PushingAsyncDataInput.DataOutput.class, output, taps.apply(i)));
      }
    }
  }

  /**
   * Counts what the task puts on each channel, which no metric does, and makes its choice of
   * channel repeatable, since {@code rebalance} and {@code shuffle} start from a random one.
   *
   * @return the task's writers
   */
  public static List<RecordWriter<?>> tapOutputs(StreamTask<?, ?> task, IntConsumer written) {
    RecordWriterDelegate<?> delegate = WRITERS.get(task);
    int subtask = Subtask.of(task).index();
    List<RecordWriter<?>> writers = new ArrayList<>();
    for (int i = 0; i < task.getEnvironment().getAllWriters().length; i++) {
      RecordWriter<?> writer = delegate.getRecordWriter(i);
      ResultPartitionWriter partition = PARTITION.get(writer);
      int channels = partition.getNumberOfSubpartitions();
      Forwarding.Interceptor one =
          (arguments, original) -> {
            written.accept(1);
            partition.emitRecord((ByteBuffer) arguments[0], (Integer) arguments[1]);
            return null;
          };
      Forwarding.Interceptor all =
          (arguments, original) -> {
            written.accept(channels);
            return original.call(arguments);
          };
      // Flink asks this after every record.
      Forwarding.Interceptor available = (arguments, original) -> partition.getAvailableFuture();
      PARTITION.set(
          writer,
          Forwarding.wrap(
              ResultPartitionWriter.class,
              partition,
              Map.of("emitRecord", one, "broadcastRecord", all, "getAvailableFuture", available)));
      Object selector = SELECTOR.ifIn(writer);
      if (selector instanceof RebalancePartitioner) {
        NEXT_CHANNEL.set(selector, (subtask + channels - 1) % channels);
      } else if (selector instanceof ShufflePartitioner) {
        RANDOM.set(selector, new Random(subtask));
      }
      writers.add(writer);
    }
    return writers;
  }

  /**
   * Spares a task two of its threads. One measures the mailbox for a metric. The other reads the
   * records that a checkpoint holds in flight, of which a savepoint has none.
   */
  public static void trim(StreamTask<?, ?> task, boolean mayRestoreCheckpoint) {
    STARTED.set(MAILBOX_METRICS.get(MAILBOX.get(task)), true);
    if (!mayRestoreCheckpoint) {
      CHANNEL_IO.set(task, Executors.newDirectExecutorService());
    }
  }

  /** Whether the task has closed its operators, as one that finishes does before it cleans up. */
  public static boolean hasClosedOperators(StreamTask<?, ?> task) {
    return CLOSED.get(task);
  }

  /** Runs first when the task cleans up, however it ends, on its thread. */
  public static void beforeClose(StreamTask<?, ?> task, AutoCloseable action) {
    try {
      RESOURCES.get(task).registerCloseable(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A source task sends records, or at least the last watermark, past its operator's output. */
  public static void redirectSource(StreamTask<?, ?> task, Output<?> output) {
    MAIN_OUTPUT.set(CHAIN.get(task), output);
    Object records = SOURCE_OUTPUT.ifIn(task);
    if (records != null) {
      SOURCE_TARGET.set(records, output);
    }
  }

  /** The backend that the task will make its state from, wherever that was configured. */
  public static StateBackend stateBackend(StreamTask<?, ?> task) {
    return BACKEND.get(task);
  }

  /** Overrules the job's own choice of backend, which no option can. */
  public static void useStateBackend(StreamTask<?, ?> task, StateBackend backend) {
    BACKEND.set(task, backend);
  }

  /** Whether the caller may run the task's mails. A {@code SourceFunction}'s own thread may not. */
  public static boolean isMailboxThread(StreamTask<?, ?> task) {
    return MAILBOX.get(task).isMailboxThread();
  }

  /** The lock that a {@code SourceFunction} shares with checkpoints. */
  public static Object checkpointLock(StreamTask<?, ?> task) {
    return LOCK.get(task);
  }

  private record Counting(DeserializationDelegate<Object> delegate, Runnable consumed)
      implements DeserializationDelegate<Object> {

    @Override
    public void read(DataInputView in) throws IOException {
      consumed.run();
      delegate.read(in);
    }

    @Override
    public void write(DataOutputView out) throws IOException {
      delegate.write(out);
    }

    @Override
    public void setInstance(Object instance) {
      delegate.setInstance(instance);
    }

    @Override
    public Object getInstance() {
      return delegate.getInstance();
    }
  }
}
