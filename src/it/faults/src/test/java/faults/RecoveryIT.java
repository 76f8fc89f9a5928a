package faults;

import static faults.Streams.env;
import static faults.Streams.steady;
import static faults.Streams.total;
import static org.junit.jupiter.api.Assertions.assertEquals;

import faults.Streams.Event;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Sources, sinks and functions through a crash. */
class RecoveryIT {

  private static final List<Long> TABLE = new CopyOnWriteArrayList<>();
  private static final List<Long> NEVER_CLEARED = new CopyOnWriteArrayList<>();
  private static final List<Long> ALL = LongStream.range(0, 100).mapToObj(i -> i * 1_000).toList();

  @BeforeEach
  void emptyTheTable() {
    TABLE.clear();
  }

  @PipelineTest
  void sinkThatDoesNotFlushAtACheckpoint() throws Exception {
    assertEquals(ALL, written(context -> new Buffering(false)));
  }

  @PipelineTest
  void soundSinkThatFlushes() throws Exception {
    assertEquals(ALL, written(context -> new Buffering(true)));
  }

  @PipelineTest(exactlyOnce = true)
  void sinkThatRepeatsItsWritesInAReplay() throws Exception {
    assertEquals(ALL, written(context -> new Buffering(true)));
  }

  @PipelineTest(exactlyOnce = true)
  void soundFileSinkThatCommits(@TempDir Path folder) throws Exception {
    StreamExecutionEnvironment env = env();
    // Often enough for one to fall between the savepoint and the crash.
    env.enableCheckpointing(10);
    env.fromData(ALL)
        .sinkTo(
            FileSink.forRowFormat(
                    new org.apache.flink.core.fs.Path(folder.toUri()),
                    new SimpleStringEncoder<Long>())
                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                .build());
    env.execute();
    List<Long> rows = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file :
          files.filter(it -> it.getFileName().toString().startsWith("part-")).toList()) {
        Files.readAllLines(file).forEach(line -> rows.add(Long.valueOf(line)));
      }
    }
    assertEquals(ALL, rows.stream().sorted().toList());
  }

  @PipelineTest
  void sourceThatStoresAnOffsetAhead() throws Exception {
    assertEquals(100, total(read(new ListSource(5, true, 100))));
  }

  @PipelineTest
  void soundSourceThatStoresItsOffset() throws Exception {
    assertEquals(100, total(read(new ListSource(0, true, 100))));
  }

  @PipelineTest
  void soundWithASourceThatCannotRestore() throws Exception {
    assertEquals(100, total(read(new ListSource(-1, true, 100))));
  }

  @PipelineTest
  void soundThoughItCannotRunTwice() throws Exception {
    DataStream<Long> rows = env().fromData(ALL);
    rows.map(row -> NEVER_CLEARED.add(row));
    rows.getExecutionEnvironment().execute();
    assertEquals(100, NEVER_CLEARED.size());
  }

  @PipelineTest
  @SuppressWarnings("deprecation")
  void soundWithAShortAndALongCollection() throws Exception {
    StreamExecutionEnvironment env = env();
    assertEquals(
        103, total(env.fromCollection(steady(3, 1)).union(env.fromCollection(steady(100, 1)))));
  }

  @PipelineTest
  void soundWithAParallelSourceAndAnAccumulator() throws Exception {
    StreamExecutionEnvironment env = env();
    env.fromSequence(1, 500).map(new Counting());
    assertEquals(500, env.execute().<Integer>getAccumulatorResult("rows"));
  }

  @PipelineTest
  void soundJobThatRestartsByItself() throws Exception {
    StreamExecutionEnvironment env = env();
    env.enableCheckpointing(20);
    env.configure(
        Configuration.fromMap(
            Map.of(
                "restart-strategy.type",
                "fixed-delay",
                "restart-strategy.fixed-delay.delay",
                "1ms")));
    assertEquals(
        ALL, env.fromData(ALL).map(row -> failOnce(row)).setParallelism(1).executeAndCollect(200));
  }

  @PipelineTest
  void soundKeyedJobThatTakesItsOwnCheckpoints() throws Exception {
    StreamExecutionEnvironment env = env();
    env.enableCheckpointing(10);
    assertEquals(
        4_950_000,
        Collections.max(
            env.fromData(ALL).keyBy(row -> 0).reduce(Long::sum).uid("sum").executeAndCollect(200)));
  }

  @PipelineTest
  void functionThatThrowsOnceRestored() throws Exception {
    StreamExecutionEnvironment env = env();
    env.enableCheckpointing(60_000);
    assertEquals(
        ALL,
        env.fromData(ALL)
            .keyBy(row -> 0)
            .map(new NeedsItsFirstRow())
            .uid("first")
            .executeAndCollect(200));
  }

  @PipelineTest
  void fieldInAScript(Pipeline pipeline) {
    Input<Long> rows = pipeline.input(Long.class);
    Output<Long> counts =
        pipeline.output(rows.stream().keyBy(row -> "all").map(new CountInField()).uid("count"));
    rows.send(1L, 2L, 3L, 4L);
    assertEquals(List.of(1L, 2L, 3L, 4L), counts.take());
  }

  @PipelineTest
  void transientFieldInState() throws Exception {
    List<Integer> sums =
        env()
            .fromData(steady(20, 1))
            .keyBy(Event::key)
            .map(new SumInTransient())
            .uid("sum")
            .executeAndCollect(20);
    assertEquals(20, sums.get(19));
  }

  @PipelineTest
  void uidThatDiffersBetweenBuilds() throws Exception {
    assertEquals(
        20,
        total(env().fromData(steady(20, 1)).map(event -> event).uid(UUID.randomUUID().toString())));
  }

  private static long failOnce(long row) {
    if (row == 50_000 && TABLE.isEmpty()) {
      TABLE.add(row);
      throw new IllegalStateException("once");
    }
    return row;
  }

  private static DataStream<Event> read(ListSource source) {
    return env().fromSource(source, WatermarkStrategy.noWatermarks(), "rows").setParallelism(1);
  }

  private static List<Long> written(Sink<Long> sink) throws Exception {
    StreamExecutionEnvironment env = env();
    env.fromData(ALL).sinkTo(sink).uid("table");
    env.execute();
    return TABLE.stream().sorted().toList();
  }

  private static final class Buffering implements SinkWriter<Long> {
    private final List<Long> buffer = new ArrayList<>();
    private final boolean atCheckpoints;

    Buffering(boolean atCheckpoints) {
      this.atCheckpoints = atCheckpoints;
    }

    @Override
    public void write(Long row, Context context) {
      buffer.add(row);
      if (buffer.size() == 10) {
        close();
      }
    }

    @Override
    public void flush(boolean endOfInput) {
      if (atCheckpoints) {
        close();
      }
    }

    @Override
    public void close() {
      TABLE.addAll(buffer);
      buffer.clear();
    }
  }

  private static final class Counting extends RichMapFunction<Long, Long> {
    @Override
    public Long map(Long row) {
      getRuntimeContext().getIntCounter("rows").add(1);
      return row;
    }
  }

  private static final class NeedsItsFirstRow implements MapFunction<Long, Long> {
    private Long first;

    @Override
    public Long map(Long row) {
      if (row == 0) {
        first = row;
      }
      return row - first;
    }
  }

  private static final class CountInField implements MapFunction<Long, Long> {
    private long count;

    @Override
    public Long map(Long row) {
      return ++count;
    }
  }

  /** Flink stores no transient field. */
  public static final class Sum {
    public String name = "sum";
    public transient int value;
  }

  private static final class SumInTransient extends RichMapFunction<Event, Integer> {
    @Override
    public Integer map(Event event) throws Exception {
      ValueState<Sum> state =
          getRuntimeContext().getState(new ValueStateDescriptor<>("sum", Sum.class));
      Sum sum = state.value() == null ? new Sum() : state.value();
      sum.value += event.value();
      state.update(sum);
      return sum.value;
    }
  }
}
