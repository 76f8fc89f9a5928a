package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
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
import org.apache.flink.runtime.io.network.api.writer.RecordWriter;
import org.apache.flink.runtime.io.network.api.writer.RecordWriterDelegate;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.plugable.DeserializationDelegate;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput;
import org.apache.flink.streaming.runtime.io.StreamInputProcessor;
import org.apache.flink.streaming.runtime.io.StreamTaskSourceInput;
import org.apache.flink.streaming.runtime.partitioner.RebalancePartitioner;
import org.apache.flink.streaming.runtime.partitioner.ShufflePartitioner;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.mailbox.MailboxProcessor;
import org.apache.flink.util.concurrent.Executors;

/** A running task's private parts. Flink has no hook between its mailbox loop and its operators. */
public final class Tasks {

  private Tasks() {}

  /** Wraps the step that the mailbox loop repeats. A task of a {@code SourceFunction} has none. */
  public static void interceptInput(StreamTask<?, ?> task, Forwarding.Interceptor processInput) {
    StreamInputProcessor processor = Reflect.find(task, "inputProcessor");
    if (processor != null) {
      Reflect.set(
          task,
          "inputProcessor",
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
    Object processor = Reflect.find(task, "inputProcessor");
    Object[] several = Reflect.find(processor, "inputProcessors");
    Object[] inputs =
        several != null ? several : processor == null ? new Object[0] : new Object[] {processor};
    for (int i = 0; i < inputs.length; i++) {
      Object input = Reflect.get(inputs[i], "input");
      DeserializationDelegate<Object> delegate = Reflect.find(input, "deserializationDelegate");
      if (delegate != null) {
        Reflect.set(input, "deserializationDelegate", new Counting(delegate, consumed));
      }
      if (!(input instanceof StreamTaskSourceInput)) {
        PushingAsyncDataInput.DataOutput<Object> output = Reflect.get(inputs[i], "output");
        Reflect.set(
            inputs[i],
            "output",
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
    RecordWriterDelegate<?> delegate = Reflect.get(task, "recordWriter");
    int subtask = task.getEnvironment().getTaskInfo().getIndexOfThisSubtask();
    List<RecordWriter<?>> writers = new ArrayList<>();
    for (int i = 0; i < task.getEnvironment().getAllWriters().length; i++) {
      RecordWriter<?> writer = delegate.getRecordWriter(i);
      ResultPartitionWriter partition = Reflect.get(writer, "targetPartition");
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
      Reflect.set(
          writer,
          "targetPartition",
          Forwarding.wrap(
              ResultPartitionWriter.class,
              partition,
              Map.of("emitRecord", one, "broadcastRecord", all, "getAvailableFuture", available)));
      Object selector = Reflect.find(writer, "channelSelector");
      if (selector instanceof RebalancePartitioner) {
        Reflect.set(selector, "nextChannelToSendTo", (subtask + channels - 1) % channels);
      } else if (selector instanceof ShufflePartitioner) {
        Reflect.set(selector, "random", new Random(subtask));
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
    Reflect.set(
        Reflect.get(Reflect.get(task, "mailboxProcessor"), "mailboxMetricsControl"),
        "started",
        true);
    if (!mayRestoreCheckpoint) {
      Reflect.set(task, "channelIOExecutor", Executors.newDirectExecutorService());
    }
  }

  /** Whether the task has closed its operators, as one that finishes does before it cleans up. */
  public static boolean hasClosedOperators(StreamTask<?, ?> task) {
    return Reflect.<Boolean>get(task, "closedOperators");
  }

  /** Runs first when the task cleans up, however it ends, on its thread. */
  public static void beforeClose(StreamTask<?, ?> task, AutoCloseable action) {
    try {
      Reflect.<AutoCloseableRegistry>get(task, "resourceCloser").registerCloseable(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A source task sends records, or at least the last watermark, past its operator's output. */
  public static void redirectSource(StreamTask<?, ?> task, Output<?> output) {
    Reflect.set(Reflect.get(task, "operatorChain"), "mainOperatorOutput", output);
    Object records = Reflect.find(task, "output");
    if (records != null) {
      Reflect.set(records, "output", output);
    }
  }

  /** The backend that the task will make its state from, wherever that was configured. */
  public static StateBackend stateBackend(StreamTask<?, ?> task) {
    return Reflect.get(task, "stateBackend");
  }

  /** Overrules the job's own choice of backend, which no option can. */
  public static void useStateBackend(StreamTask<?, ?> task, StateBackend backend) {
    Reflect.set(task, "stateBackend", backend);
  }

  /** Whether the caller may run the task's mails. A {@code SourceFunction}'s own thread may not. */
  public static boolean isMailboxThread(StreamTask<?, ?> task) {
    return Reflect.<MailboxProcessor>get(task, "mailboxProcessor").isMailboxThread();
  }

  /** The lock that a {@code SourceFunction} shares with checkpoints. */
  public static Object checkpointLock(StreamTask<?, ?> task) {
    return Reflect.get(task, "lock");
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
