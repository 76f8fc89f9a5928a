package io.github.flinkverify.datastream.internal.output;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a collected output. It stands in for Flink's collecting sink, which is polled over a
 * socket.
 */
@SuppressWarnings("serial")
public final class CollectingSink extends AbstractStreamOperator<Object>
    implements OneInputStreamOperator<Object, Object> {

  private final transient CollectedOutput collectedOutput;
  private final transient Supplier<@Nullable Object> group;
  private final transient TypeSerializer<Object> serializer;
  private final transient boolean restartedByItself;
  private final transient DataOutputSerializer buffer = new DataOutputSerializer(64);

  /** A sink whose {@code group} gives the group of the record at hand. */
  @SuppressWarnings("deprecation")
  public CollectingSink(
      StreamOperatorParameters<Object> parameters,
      CollectedOutput collectedOutput,
      Supplier<@Nullable Object> group,
      boolean restartedByItself) {
    this.restartedByItself = restartedByItself;
    this.collectedOutput = collectedOutput;
    this.group = group;
    serializer =
        parameters
            .getStreamConfig()
            .getTypeSerializerIn(0, parameters.getContainingTask().getUserCodeClassLoader());
    processingTimeService = parameters.getProcessingTimeService();
    setup(parameters.getContainingTask(), parameters.getStreamConfig(), parameters.getOutput());
  }

  @Override
  public void initializeState(StateInitializationContext context) {
    if (restartedByItself) {
      collectedOutput.failOver(context.getRestoredCheckpointId());
    }
  }

  @Override
  public void processElement(StreamRecord<Object> record) throws Exception {
    buffer.clear();
    serializer.serialize(record.getValue(), buffer);
    collectedOutput.append(
        new CollectedOutput.Entry(
            ByteBuffer.wrap(buffer.getCopyOfBuffer()), record.getTimestamp(), group.get()));
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    collectedOutput.mark(checkpoint);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    collectedOutput.commit(checkpoint);
  }

  /**
   * Holds the place of a collected output's sink in a graph. The probes make the operator itself.
   */
  public static final class Placeholder<T> extends AbstractStreamOperatorFactory<Object>
      implements OneInputStreamOperatorFactory<T, Object> {

    public Placeholder() {
      setChainingStrategy(ChainingStrategy.ALWAYS);
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <O extends StreamOperator<Object>> O createStreamOperator(
        StreamOperatorParameters<Object> parameters) {
      throw new IllegalStateException("A script's output works only in the job of its Pipeline.");
    }

    @Override
    @SuppressWarnings("rawtypes")
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
      return CollectingSink.class;
    }
  }
}
