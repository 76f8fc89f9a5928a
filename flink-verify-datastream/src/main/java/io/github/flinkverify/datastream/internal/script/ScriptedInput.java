package io.github.flinkverify.datastream.internal.script;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.OriginTap;
import io.github.flinkverify.recording.Recording;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/** One input of a scripted job: how it is set up, and where each of its partitions stands. */
public final class ScriptedInput<T> {

  /** Stands for all partitions, or for whichever is next. */
  public static final int ANY = -1;

  private static final int CHUNK = 1_000;

  private final ScriptRunner driver;
  private final String name;
  private final ScriptSource<T> source = new ScriptSource<>();
  private final DataStreamSource<T> stream;
  private final List<Partition> partitions = new ArrayList<>();
  private @Nullable ToLongFunction<? super T> timestamps;
  private @Nullable TypeSerializer<T> serializer;
  private int chosenPartitions;
  private int next;

  private final class Partition {
    @Nullable OperatorProbe probe;
    long watermark = Long.MIN_VALUE;
    boolean idle;

    ScriptSource.Reader<T> reader() {
      @SuppressWarnings("unchecked")
      ScriptSource.Reader<T> reader =
          (ScriptSource.Reader<T>)
              ((SourceOperator<?, ?>) requireNonNull(probe).operator()).getSourceReader();
      return reader;
    }

    CompletableFuture<?> ask(ThrowingConsumer<OriginTap, Exception> action) {
      OperatorProbe instance = requireNonNull(probe);
      return instance
          .task()
          .ask(() -> {
            action.accept(instance.origin());
            return instance;
          });
    }
  }

  ScriptedInput(
      ScriptRunner driver,
      StreamExecutionEnvironment environment,
      String name,
      String uid,
      TypeInformation<T> type,
      WatermarkStrategy<T> strategy) {
    this.driver = driver;
    this.name = name;
    stream = environment.fromSource(source, strategy, name, type);
    stream.uid(uid);
  }

  public DataStream<T> stream() {
    return stream;
  }

  public void useTimestamps(ToLongFunction<? super T> function) {
    requireUnstarted();
    timestamps = function;
  }

  /** Leaves watermarks to the job's own strategy, or to one that is given for the source. */
  public void useJobWatermarks(@Nullable WatermarkStrategy<T> strategy) {
    requireUnstarted();
    source.suppliesWatermarks = false;
    if (strategy != null) {
      Graphs.setStrategy(stream.getTransformation(), strategy);
    }
  }

  public void usePartitions(int count) {
    requireUnstarted();
    if (count < 1) {
      throw new IllegalArgumentException(
          "An input needs at least one partition, not " + count + ".");
    }
    chosenPartitions = count;
  }

  /** Sends records one by one. A null timestamp leaves it to the input's function or to the job. */
  public void send(int partition, List<? extends T> records, @Nullable Long timestamp) {
    if (records.stream().anyMatch(Objects::isNull)) {
      throw new IllegalArgumentException("A record cannot be null.");
    }
    driver.step(
        place(partition) + " <- " + driver.transcript().show(records),
        () -> {
          for (T record : records) {
            emit(choose(partition), List.of(record), timestamp, true);
          }
        });
  }

  /** Sends a recording through one partition, a chunk at a time. */
  public void replay(int partition, Recording<? extends T> recording) {
    driver.step(
        place(partition) + " <- " + recording,
        () -> {
          Partition target = choose(partition);
          try (Stream<? extends T> records = recording.read()) {
            Iterator<? extends T> rest = records.iterator();
            while (rest.hasNext()) {
              List<T> chunk = new ArrayList<>();
              for (long room = Math.min(CHUNK, driver.recordsUntilCrash());
                  room > 0 && rest.hasNext();
                  room--) {
                chunk.add(rest.next());
              }
              emit(target, chunk, null, !rest.hasNext());
            }
          }
        });
  }

  public void watermark(int partition, long time) {
    requireScriptedWatermarks("watermark()");
    driver.step(
        place(partition) + " watermark " + Words.time(time),
        () -> {
          List<Partition> targets =
              open(partition).stream().filter(it -> partition != ANY || !it.idle).toList();
          long highest =
              targets.stream().mapToLong(it -> it.watermark).min().orElse(Long.MIN_VALUE);
          if (time < highest) {
            throw new IllegalArgumentException(
                "The watermark of "
                    + place(partition)
                    + " stands at "
                    + Words.time(highest)
                    + ", and cannot go back.");
          }
          advance(targets.isEmpty() ? open(partition) : targets, time);
        });
  }

  public void idle(int partition) {
    requireScriptedWatermarks("idle()");
    driver.step(
        place(partition) + " goes idle",
        () -> {
          for (Partition target : open(partition)) {
            driver.deliver(
                0, () -> List.of(target.ask(tap -> tap.force(WatermarkStatus.IDLE))), true);
            target.idle = true;
          }
        });
  }

  public void end(int partition) {
    driver.step(
        place(partition) + " ends",
        () -> {
          advance(open(partition), Long.MAX_VALUE);
          driver.finishIfAllEnded();
        });
  }

  /** Fixes the number of partitions, and returns whether the input is one ordered stream. */
  boolean complete(StreamExecutionEnvironment environment) {
    boolean ordered = chosenPartitions == 0 && !source.suppliesWatermarks;
    int count =
        ordered ? 1 : chosenPartitions == 0 ? environment.getParallelism() : chosenPartitions;
    stream.getTransformation().setParallelism(count);
    IntStream.range(0, count).forEach(index -> partitions.add(new Partition()));
    serializer = Serializers.of(stream.getType(), environment.getConfig());
    return ordered;
  }

  /** Finds the current deployment's readers, and tells them where the partitions stood. */
  List<CompletableFuture<?>> connect() {
    Node node =
        driver.job().probe().plan().nodes().stream()
            .filter(it -> it.isSource() && source.equals(it.source()))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("Nothing in the job reads " + name + "."));
    Deployment deployment = driver.job().current();
    List<CompletableFuture<?>> told = new ArrayList<>();
    for (OperatorProbe instance : deployment.instances(node)) {
      Partition partition = partitions.get(instance.subtask());
      partition.probe = instance;
      told.add(partition.reader().output.thenRun(() -> {}));
      told.get(told.size() - 1).thenRun(deployment.inFlight()::wake);
      told.add(
          partition.ask(tap -> {
            tap.force(partition.watermark);
            tap.force(partition.idle ? WatermarkStatus.IDLE : WatermarkStatus.ACTIVE);
          }));
    }
    return told;
  }

  boolean hasEnded() {
    return partitions.stream().allMatch(partition -> partition.watermark == Long.MAX_VALUE);
  }

  void close() {
    partitions.forEach(partition -> partition.reader().ended.complete(null));
  }

  String describe() {
    return name
        + " in "
        + Words.count(partitions.size(), "partition")
        + " with watermarks from the "
        + (source.suppliesWatermarks ? "script" : "job");
  }

  private void emit(Partition target, List<T> records, @Nullable Long timestamp, boolean awaitQuiet)
      throws Exception {
    ToLongFunction<? super T> stamp =
        timestamp != null
            ? record -> timestamp
            : timestamps != null ? timestamps : record -> Long.MIN_VALUE;
    long[] times = records.stream().mapToLong(stamp).toArray();
    driver.deliver(
        records.size(),
        () -> {
          // The job may change what it is given, and a replay must send the same again.
          List<T> copies = records.stream().map(requireNonNull(serializer)::copy).toList();
          return List.of(
              target.ask(tap -> {
                if (source.suppliesWatermarks) {
                  tap.force(WatermarkStatus.ACTIVE);
                }
                ReaderOutput<T> output = target.reader().output.join();
                for (int i = 0; i < times.length; i++) {
                  output.collect(copies.get(i), times[i]);
                }
              }));
        },
        awaitQuiet);
    target.idle = false;
  }

  private void advance(List<Partition> targets, long time) throws Exception {
    ThrowingConsumer<OriginTap, Exception> advance =
        tap -> {
          tap.force(WatermarkStatus.ACTIVE);
          tap.force(time);
        };
    driver.deliver(
        0,
        () -> targets.stream().<CompletableFuture<?>>map(target -> target.ask(advance)).toList(),
        true);
    for (Partition target : targets) {
      target.watermark = Math.max(target.watermark, time);
      target.idle = false;
    }
  }

  private Partition choose(int partition) {
    List<Partition> open = open(partition);
    List<Partition> active = open.stream().filter(it -> !it.idle).toList();
    List<Partition> candidates = active.isEmpty() ? open : active;
    return candidates.get(partition == ANY ? Math.floorMod(next++, candidates.size()) : 0);
  }

  private List<Partition> open(int partition) {
    if (partition != ANY && partition >= partitions.size()) {
      throw new IllegalArgumentException(
          name
              + " has "
              + Words.count(partitions.size(), "partition")
              + ", numbered from 0. For more, call partitions(n) before the first step.");
    }
    List<Partition> open =
        (partition == ANY ? partitions : List.of(partitions.get(partition)))
            .stream().filter(it -> it.watermark != Long.MAX_VALUE).toList();
    if (open.isEmpty()) {
      throw new IllegalStateException(place(partition) + " has ended.");
    }
    return open;
  }

  private String place(int partition) {
    return partition == ANY ? name : name + "[" + partition + "]";
  }

  private void requireScriptedWatermarks(String call) {
    if (!source.suppliesWatermarks) {
      throw new IllegalStateException(
          name
              + " takes its watermarks and idleness from the job's strategy, so the script cannot call "
              + call
              + ". Send an event, or advance the clock.");
    }
  }

  private void requireUnstarted() {
    driver.wiring().requireUnstarted();
  }
}
