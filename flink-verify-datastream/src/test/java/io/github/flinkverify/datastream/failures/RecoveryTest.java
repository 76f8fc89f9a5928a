package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.Finding;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.MultipleConnectedStreams;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.MultipleInputTransformation;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that a failure shows, sound jobs that must survive one, and tests that prove nothing. */
class RecoveryTest {
  @ParameterizedTest
  @CsvSource({
    "countInAField, count, Count.seen",
    "countInAFieldOverRandomIds, count, Count.seen",
    "sourceThatPlansAgain, numbers, Doubled",
    "sourceThatStoresAhead, numbers, Lost",
    "functionThatCannotRestore, restoring, CannotRestore.initializeState"
  })
  void aFindingNamesTheOperatorAndTheCause(String test, String operator, String cause) {
    Finding finding = Launched.standard(Jobs.class, test).error(Check.RECOVERY);

    assertThat(finding.message()).contains(cause);
    assertThat(finding.message().lines().filter(line -> line.startsWith("Fix:"))).hasSize(1);
    assertThat(finding.operator()).isEqualTo(operator);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "readsACounter",
        "readsAnAccumulator",
        "holdsSixMegabytes",
        "locksItsFile",
        "storesAndFlushesItsBuffer",
        "writesFiles",
        "hasAChainedSource",
        "isUnaligned",
        "hasRulesOutsideEventTime"
      })
  void aSoundJobSurvivesEveryFailure(String test) {
    Launched.standard(Jobs.class, test).clean(Check.RECOVERY);
  }

  @Test
  void aChangeThatTheAssertionsMissIsAWarningAndNoPass() {
    Launched run = Launched.standard(Jobs.class, "assertsOnlyTheSize");

    assertThat(run.warning(Check.RECOVERY).message()).contains("do not notice", "Count.seen");
    assertThat(run.outcomes(Check.RECOVERY))
        .extracting(Outcome::status)
        .doesNotContain(Outcome.Status.PASSED);
  }

  @Test
  void assertionsThatHoldWithNoInputProveNothingAboutASink() {
    assertThat(
            Launched.standard(Jobs.class, "assertsNothingOfItsSink")
                .passed()
                .outcomes(Check.RECOVERY))
        .singleElement()
        .extracting(Outcome::reason)
        .asString()
        .contains("assertions prove nothing");
  }

  @Test
  void aScriptGetsTheParallelismThatItAsksForOrFails() {
    Launched.quick(Jobs.class, "rescalesBehindAUnion").passed();
    assertThat(Launched.quick(Jobs.class, "rescalesAChain").failure())
        .hasMessageContaining("cannot be restored at parallelism 3");
  }

  static class Jobs {
    static final List<Long> ROWS = new CopyOnWriteArrayList<>();
    static final List<Counter> COUNTERS = new CopyOnWriteArrayList<>();

    private final StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment();

    @BeforeEach
    void forget() {
      ROWS.clear();
      COUNTERS.clear();
    }

    @PipelineTest
    void countInAField() throws Exception {
      assertThat(counted(env.fromData(Numbers.ALL)).executeAndCollect(100)).contains(24L);
    }

    @PipelineTest
    void countInAFieldOverRandomIds() throws Exception {
      List<Long> ids =
          Stream.generate(() -> UUID.randomUUID().getLeastSignificantBits()).limit(10).toList();
      assertThat(counted(env.fromData(ids)).executeAndCollect(100)).contains(10L);
    }

    @PipelineTest
    void assertsOnlyTheSize() throws Exception {
      assertThat(counted(env.fromData(Numbers.ALL)).executeAndCollect(100)).hasSize(24);
    }

    @PipelineTest
    void sourceThatPlansAgain() throws Exception {
      assertThat(Numbers.in(env, Numbers.Flaw.PLANS_AGAIN).executeAndCollect(100))
          .isEqualTo(Numbers.ALL);
    }

    @PipelineTest
    void sourceThatStoresAhead() throws Exception {
      assertThat(Numbers.in(env, Numbers.Flaw.STORES_AHEAD).executeAndCollect(100))
          .isEqualTo(Numbers.ALL);
    }

    @PipelineTest
    void functionThatCannotRestore() throws Exception {
      assertThat(
              env.fromData(Numbers.ALL)
                  .map(new CannotRestore())
                  .uid("restoring")
                  .executeAndCollect(100))
          .hasSize(24);
    }

    @PipelineTest
    void assertsNothingOfItsSink() throws Exception {
      env.fromData(Numbers.ALL).process(new Buffering());
      env.execute();
    }

    @PipelineTest
    void readsACounter() throws Exception {
      env.fromData(Numbers.ALL).map(new Metered()).executeAndCollect(100);
      assertThat(COUNTERS.stream().mapToLong(Counter::getCount).sum()).isEqualTo(24);
    }

    @PipelineTest(exactlyOnce = true)
    void readsAnAccumulator() throws Exception {
      env.fromData(Numbers.ALL).map(new Metered());
      assertThat(env.execute().<Long>getAccumulatorResult("numbers")).isEqualTo(24);
    }

    @PipelineTest
    void holdsSixMegabytes() throws Exception {
      DataStream<String> pages =
          env.fromData(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L)
              .keyBy(number -> 0)
              .map(number -> "x".repeat(1 << 20));
      assertThat(
              pages
                  .keyBy(page -> 0)
                  .countWindow(8)
                  .reduce(String::concat)
                  .map(String::length)
                  .executeAndCollect(10))
          .containsExactly(8 << 20);
    }

    @PipelineTest
    void locksItsFile(@TempDir File folder) throws Exception {
      env.fromData(Numbers.ALL).process(new Locking(folder));
      env.execute();
      assertThat(ROWS).containsExactlyInAnyOrderElementsOf(Numbers.ALL);
    }

    @PipelineTest
    void storesAndFlushesItsBuffer() throws Exception {
      env.fromData(Numbers.ALL).process(new Buffering());
      env.execute();
      assertThat(ROWS).containsExactlyInAnyOrderElementsOf(Numbers.ALL);
    }

    @PipelineTest
    void writesFiles(@TempDir Path folder) throws Exception {
      assertThat(FileRows.written(env, folder)).isEqualTo(Numbers.ALL);
    }

    @PipelineTest
    void isUnaligned() throws Exception {
      env.enableCheckpointing(10).getCheckpointConfig().enableUnalignedCheckpoints();
      assertThat(
              env.fromData(Numbers.ALL)
                  .keyBy(number -> number % 2)
                  .reduce(Long::sum)
                  .executeAndCollect(100))
          .contains(132L, 144L);
    }

    @PipelineTest
    void hasAChainedSource() throws Exception {
      MultipleInputTransformation<Long> merge =
          new MultipleInputTransformation<>("merge", new MergeFactory(), Types.LONG, 2);
      merge
          .addInput(env.fromSequence(0, 11).getTransformation())
          .addInput(env.fromSequence(12, 23).rebalance().getTransformation());
      merge.setChainingStrategy(ChainingStrategy.HEAD_WITH_SOURCES);
      env.addOperator(merge);
      assertThat(new MultipleConnectedStreams(env).transform(merge).executeAndCollect(100))
          .containsExactlyInAnyOrderElementsOf(Numbers.ALL);
    }

    @PipelineTest
    void hasRulesOutsideEventTime(Pipeline pipeline) {
      Input<Long> times =
          pipeline
              .input(Long.class)
              .jobWatermarks(
                  WatermarkStrategy.<Long>forMonotonousTimestamps()
                      .withTimestampAssigner((time, previous) -> time));
      Input<Long> rules = pipeline.input(Long.class).jobWatermarks(context -> new EndOfTime());
      Output<Long> sums =
          pipeline.output(
              times.stream()
                  .union(rules.stream().filter(rule -> false))
                  .keyBy(time -> 0)
                  .window(TumblingEventTimeWindows.of(Duration.ofSeconds(1)))
                  .reduce(Long::sum));

      rules.send(0L);
      times.send(10L, 20L, 30L, 2_000L);

      assertThat(sums.take()).containsExactly(60L);
    }

    @PipelineTest
    void rescalesBehindAUnion(Pipeline pipeline) {
      Input<Long> numbers = pipeline.input(Long.class);
      Output<Long> widths =
          pipeline.output(
              numbers.stream()
                  .keyBy(number -> number)
                  .map(new Width())
                  .union(numbers.stream().filter(number -> false)));

      numbers.send(1L);
      pipeline.crashAndRestore(3);
      numbers.send(1L);

      assertThat(widths.take()).containsExactly(2L, 3L);
    }

    @PipelineTest
    void rescalesAChain(Pipeline pipeline) {
      pipeline.output(pipeline.input(Long.class).stream().map(new Width()));
      pipeline.crashAndRestore(3);
    }

    private static DataStream<Long> counted(DataStream<Long> numbers) {
      return numbers.keyBy(number -> 0).map(new Count()).uid("count");
    }
  }

  private static final class Count implements MapFunction<Long, Long> {
    private long seen;

    @Override
    public Long map(Long number) {
      return ++seen;
    }
  }

  private static final class Width extends RichMapFunction<Long, Long> {
    @Override
    public Long map(Long number) {
      return (long) getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
    }
  }

  private static final class CannotRestore
      implements MapFunction<Long, Long>, CheckpointedFunction {
    @Override
    public Long map(Long number) {
      return number;
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {}

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      context
          .getOperatorStateStore()
          .getListState(new ListStateDescriptor<>("version", Types.LONG))
          .add(1L);
      if (context.isRestored()) {
        throw new IllegalStateException("not ready");
      }
    }
  }

  private static final class Metered extends RichMapFunction<Long, Long> {
    private final LongCounter total = new LongCounter();
    private transient Counter counter;

    @Override
    public void open(OpenContext context) {
      counter = getRuntimeContext().getMetricGroup().addGroup("input").counter("numbers");
      Jobs.COUNTERS.add(counter);
      getRuntimeContext().addAccumulator("numbers", total);
    }

    @Override
    public Long map(Long number) {
      counter.inc();
      total.add(1);
      return number;
    }
  }

  private static final class Locking extends ProcessFunction<Long, Void> {
    private final File folder;
    private transient FileLock lock;

    Locking(File folder) {
      this.folder = folder;
    }

    @Override
    public void open(OpenContext context) throws IOException {
      lock =
          new FileOutputStream(
                  new File(
                      folder, "lock-" + getRuntimeContext().getTaskInfo().getIndexOfThisSubtask()))
              .getChannel()
              .lock();
    }

    @Override
    public void processElement(Long number, Context context, Collector<Void> out) {
      Jobs.ROWS.add(number);
    }

    @Override
    public void close() throws IOException {
      lock.channel().close();
    }
  }

  private static final class Buffering extends ProcessFunction<Long, Void>
      implements CheckpointedFunction {
    private final List<Long> buffer = new ArrayList<>();
    private transient ListState<Long> stored;

    @Override
    public void processElement(Long number, Context context, Collector<Void> out) {
      buffer.add(number);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      stored.update(buffer);
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      stored =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("buffer", Types.LONG));
      stored.get().forEach(buffer::add);
    }

    @Override
    public void close() {
      Jobs.ROWS.addAll(buffer);
    }
  }

  private static final class EndOfTime implements WatermarkGenerator<Long> {
    @Override
    public void onEvent(Long rule, long time, WatermarkOutput output) {}

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      output.emitWatermark(org.apache.flink.api.common.eventtime.Watermark.MAX_WATERMARK);
    }
  }
}
