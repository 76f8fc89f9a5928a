package io.github.flinkverify.datastream.failures;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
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
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.InstantiationUtil;

/** The numbers below 24, in four splits that the enumerator hands out on request. */
final class Numbers
    implements Source<Long, Numbers.Range, ArrayList<Numbers.Range>>, ResultTypeQueryable<Long> {
  static final List<Long> ALL = LongStream.range(0, 24).boxed().toList();
  static final long LAST = 23;

  private static volatile long limit = Long.MAX_VALUE;
  private static volatile CompletableFuture<Void> raised = new CompletableFuture<>();

  private final Flaw flaw;

  enum Flaw {
    NONE,
    DROPS_RETURNED_SPLITS,
    PLANS_AGAIN,
    STORES_AHEAD
  }

  record Range(long next, long end) implements SourceSplit, Serializable {
    @Override
    public String splitId() {
      return "to-" + end;
    }
  }

  Numbers(Flaw flaw) {
    this.flaw = flaw;
  }

  static DataStream<Long> in(StreamExecutionEnvironment env, Flaw flaw) {
    return env.fromSource(new Numbers(flaw), WatermarkStrategy.noWatermarks(), "numbers")
        .uid("numbers")
        .setParallelism(1);
  }

  /** Lets readers emit the numbers below a limit, and no more. */
  static void upTo(long next) {
    CompletableFuture<Void> waiting = raised;
    raised = new CompletableFuture<>();
    limit = next;
    waiting.complete(null);
  }

  @Override
  public TypeInformation<Long> getProducedType() {
    return Types.LONG;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public SimpleVersionedSerializer<Range> getSplitSerializer() {
    return new Serialized<>();
  }

  @Override
  public SimpleVersionedSerializer<ArrayList<Range>> getEnumeratorCheckpointSerializer() {
    return new Serialized<>();
  }

  @Override
  public SplitEnumerator<Range, ArrayList<Range>> createEnumerator(
      SplitEnumeratorContext<Range> context) {
    return new Enumerator(context, plan());
  }

  @Override
  public SplitEnumerator<Range, ArrayList<Range>> restoreEnumerator(
      SplitEnumeratorContext<Range> context, ArrayList<Range> left) {
    return new Enumerator(context, flaw == Flaw.PLANS_AGAIN ? plan() : left);
  }

  @Override
  public SourceReader<Long, Range> createReader(SourceReaderContext context) {
    return new Reader(context);
  }

  private static List<Range> plan() {
    return LongStream.range(0, 4).mapToObj(i -> new Range(6 * i, 6 * i + 6)).toList();
  }

  private final class Enumerator implements SplitEnumerator<Range, ArrayList<Range>> {
    private final SplitEnumeratorContext<Range> context;
    private final ArrayList<Range> left;

    Enumerator(SplitEnumeratorContext<Range> context, List<Range> left) {
      this.context = context;
      this.left = new ArrayList<>(left);
    }

    @Override
    public void handleSplitRequest(int subtask, String host) {
      if (left.isEmpty()) {
        context.signalNoMoreSplits(subtask);
      } else {
        context.assignSplit(left.remove(0), subtask);
      }
    }

    @Override
    public void addSplitsBack(List<Range> returned, int subtask) {
      if (flaw != Flaw.DROPS_RETURNED_SPLITS) {
        left.addAll(0, returned);
      }
    }

    @Override
    public ArrayList<Range> snapshotState(long checkpoint) {
      return new ArrayList<>(left);
    }

    @Override
    public void addReader(int subtask) {}

    @Override
    public void start() {}

    @Override
    public void close() {}
  }

  private final class Reader implements SourceReader<Long, Range> {
    private final SourceReaderContext context;
    private Range range;
    private CompletableFuture<Void> available;
    private boolean asked;
    private boolean done;

    Reader(SourceReaderContext context) {
      this.context = context;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Long> output) {
      available = raised.copy();
      if (range != null && range.next() < range.end()) {
        if (range.next() >= limit) {
          return InputStatus.NOTHING_AVAILABLE;
        }
        output.collect(range.next());
        range = new Range(range.next() + 1, range.end());
        return InputStatus.MORE_AVAILABLE;
      }
      if (!asked && !done) {
        asked = true;
        context.sendSplitRequest();
      }
      return done ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return available == null ? CompletableFuture.completedFuture(null) : available;
    }

    @Override
    public List<Range> snapshotState(long checkpoint) {
      return range == null
          ? List.of()
          : List.of(new Range(range.next() + (flaw == Flaw.STORES_AHEAD ? 1 : 0), range.end()));
    }

    @Override
    public void addSplits(List<Range> ranges) {
      range = ranges.get(0);
      asked = false;
      isAvailable().complete(null);
    }

    @Override
    public void notifyNoMoreSplits() {
      done = true;
      isAvailable().complete(null);
    }

    @Override
    public void start() {}

    @Override
    public void close() {}
  }

  static final class Serialized<T> implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(T value) throws IOException {
      return InstantiationUtil.serializeObject(value);
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
      try {
        return InstantiationUtil.deserializeObject(bytes, Numbers.class.getClassLoader());
      } catch (ClassNotFoundException e) {
        throw new IOException(e);
      }
    }
  }
}
