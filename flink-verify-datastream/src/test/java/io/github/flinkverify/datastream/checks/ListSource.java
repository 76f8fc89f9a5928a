package io.github.flinkverify.datastream.checks;

import io.github.flinkverify.datastream.checks.Streams.Event;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A source with one partition for each subtask, which checkpoints an offset into each. */
final class ListSource
    implements Source<Event, ListSource.Offset, Integer>, ResultTypeQueryable<Event> {

  private final int[] sizes;
  private final int readAhead;
  private final boolean ends;
  private boolean marksIdle;

  record Offset(int partition, int next) implements SourceSplit {
    @Override
    public String splitId() {
      return "partition-" + partition;
    }
  }

  /**
   * A source whose stored offset is {@code readAhead} past what it has emitted, or is none if that
   * is negative.
   */
  ListSource(int readAhead, boolean ends, int... sizes) {
    this.sizes = sizes;
    this.readAhead = readAhead;
    this.ends = ends;
  }

  /** Has each reader say that it is idle if its partition is empty. */
  ListSource markingIdle() {
    marksIdle = true;
    return this;
  }

  @Override
  public TypeInformation<Event> getProducedType() {
    return Types.POJO(Event.class);
  }

  @Override
  public Boundedness getBoundedness() {
    return ends ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Event, Offset> createReader(SourceReaderContext context) {
    return new Reader(context.getIndexOfSubtask());
  }

  @Override
  public SplitEnumerator<Offset, Integer> createEnumerator(SplitEnumeratorContext<Offset> context) {
    return new Idle();
  }

  @Override
  public SplitEnumerator<Offset, Integer> restoreEnumerator(
      SplitEnumeratorContext<Offset> context, Integer state) {
    return new Idle();
  }

  @Override
  public SimpleVersionedSerializer<Offset> getSplitSerializer() {
    return new Ints<>(
        offset -> new int[] {offset.partition(), offset.next()},
        ints -> new Offset(ints.get(), ints.get()));
  }

  @Override
  public SimpleVersionedSerializer<Integer> getEnumeratorCheckpointSerializer() {
    return new Ints<>(state -> new int[] {state}, IntBuffer::get);
  }

  private final class Reader implements SourceReader<Event, Offset> {
    private final int partition;
    private int next;

    Reader(int partition) {
      this.partition = partition;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Event> output) {
      if (next >= sizes[partition]) {
        if (marksIdle && next == 0) {
          output.markIdle();
        }
        return ends ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
      }
      output.collect(Streams.at(next++ * 1_000L));
      return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return next < sizes[partition] || ends
          ? CompletableFuture.completedFuture(null)
          : new CompletableFuture<>();
    }

    @Override
    public List<Offset> snapshotState(long checkpoint) {
      return readAhead < 0 ? List.of() : List.of(new Offset(partition, next + readAhead));
    }

    @Override
    public void addSplits(List<Offset> restored) {
      next = restored.get(0).next();
    }

    @Override
    public void start() {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }

  private static final class Idle implements SplitEnumerator<Offset, Integer> {
    @Override
    public Integer snapshotState(long checkpoint) {
      return 0;
    }

    @Override
    public void addReader(int subtask) {}

    @Override
    public void addSplitsBack(List<Offset> splits, int subtask) {}

    @Override
    public void handleSplitRequest(int subtask, String host) {}

    @Override
    public void close() {}

    @Override
    public void start() {}
  }

  private record Ints<T>(Function<T, int[]> write, Function<IntBuffer, T> read)
      implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(T value) {
      ByteBuffer bytes = ByteBuffer.allocate(8);
      bytes.asIntBuffer().put(write.apply(value));
      return bytes.array();
    }

    @Override
    public T deserialize(int version, byte[] bytes) {
      return read.apply(ByteBuffer.wrap(bytes).asIntBuffer());
    }
  }
}
