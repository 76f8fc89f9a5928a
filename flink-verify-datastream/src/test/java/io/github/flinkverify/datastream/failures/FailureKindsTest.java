package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.internal.verdict.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * For each kind of failure, a job that only that kind breaks. Flink alone loses or doubles its rows
 * under that failure, and flink-verify names it.
 */
class FailureKindsTest {
  private static final AtomicBoolean ARMED = new AtomicBoolean();
  private static final List<Long> COUNTS = new CopyOnWriteArrayList<>();

  @TempDir Path folder;

  @Test
  void aSoundJobMeetsEveryKindInOneRunAndPasses() {
    Launched run = Launched.standard(Jobs.class, "sound").clean(Check.RECOVERY);

    assertThat(run.outcomes(Check.RECOVERY))
        .last()
        .extracting(Outcome::detail)
        .asString()
        .contains(
            "a task failure before the first checkpoint",
            "a process death before the first checkpoint",
            "an aborted checkpoint",
            "a task failure between a checkpoint and its notification",
            "a process death between a checkpoint and its notification",
            "to replay");
    assertThat(
            Launched.standard(Jobs.class, "soundSubtotals")
                .clean(Check.RECOVERY)
                .outcomes(Check.RECOVERY))
        .last()
        .extracting(Outcome::detail)
        .asString()
        .contains("at a higher parallelism", "at a lower parallelism");
  }

  @Test
  void aTaskFailsBeforeTheFirstCheckpoint() throws Exception {
    try (PlainFlink flink = new PlainFlink(folder)) {
      StreamExecutionEnvironment env = flink.environment(null);
      ARMED.set(true);
      DataStream<Long> numbers =
          Numbers.in(env, Numbers.Flaw.DROPS_RETURNED_SPLITS)
              .map(number -> {
                failIfArmed();
                return number;
              })
              .setParallelism(1);
      RowWriter.write(numbers, rows(), RowWriter.Flaw.NONE);
      flink.run(env);
    }

    assertThat(RowWriter.rows(rows())).isEqualTo(Numbers.ALL.subList(6, 24));
    assertThat(error("dropsReturnedSplits"))
        .contains("a task failure before the first checkpoint", "(6): 0, 1, 2", "addSplitsBack");
  }

  @Test
  void aTaskFailsBeforeItsNotification() throws Exception {
    try (PlainFlink flink = new PlainFlink(folder)) {
      StreamExecutionEnvironment env = flink.environment(null);
      RowWriter.write(
          PlainFlink.counted(Numbers.in(env, Numbers.Flaw.NONE)),
          rows(),
          RowWriter.Flaw.STORES_NOTHING_PENDING);
      flink.startUpTo(env, 8);
      CompletableFuture<Void> failed = RowWriter.failAtNextNotification();
      flink.checkpoint();
      failed.get();
      flink.finish();
    }

    assertThat(RowWriter.rows(rows())).isEqualTo(Numbers.ALL.subList(8, 24));
    assertThat(error("storesNothingPending"))
        .contains("a task failure between a checkpoint and its notification", "but was");
  }

  @Test
  void aCheckpointIsAborted() throws Exception {
    try (PlainFlink flink = new PlainFlink(folder)) {
      StreamExecutionEnvironment env = flink.environment(null);
      ARMED.set(true);
      RowWriter.write(
          PlainFlink.counted(Numbers.in(env, Numbers.Flaw.NONE))
              .map(new SpoilsOneCheckpoint())
              .setParallelism(1),
          rows(),
          RowWriter.Flaw.REPLACES_PENDING);
      flink.startUpTo(env, 8);
      assertThatThrownBy(flink::checkpoint).hasStackTraceContaining("on purpose");
      flink.checkpoint();
      flink.finish();
    }

    assertThat(RowWriter.rows(rows())).isEqualTo(Numbers.ALL.subList(8, 24));
    assertThat(error("replacesPending")).contains("an aborted checkpoint", "one can be aborted");
  }

  @Test
  void aProcessDiesAfterACheckpoint() throws Exception {
    restart(
        RowWriter.Flaw.FLUSHES_ONLY_IN_CLOSE,
        PlainFlink.dieAfterEight(folder, RowWriter.Flaw.FLUSHES_ONLY_IN_CLOSE, true));

    assertThat(RowWriter.rows(rows())).isEqualTo(Numbers.ALL.subList(8, 24));
    assertThat(error("flushesOnlyInClose"))
        .contains("a process death between a checkpoint and its notification", "RowWriter.open");
  }

  @Test
  void aProcessDiesBeforeTheFirstCheckpoint() throws Exception {
    restart(
        RowWriter.Flaw.CLEANS_UP_ONLY_IN_CLOSE,
        PlainFlink.dieAfterEight(folder, RowWriter.Flaw.CLEANS_UP_ONLY_IN_CLOSE, false));

    assertThat(RowWriter.rows(rows())).hasSize(24 + 8).startsWith(0L, 0L);
    assertThat(error("cleansUpOnlyInClose"))
        .contains("a process death before the first checkpoint");
  }

  @Test
  void aJobIsRestoredAtAnotherParallelism() throws Exception {
    COUNTS.clear();
    try (PlainFlink flink = new PlainFlink(folder)) {
      flink.startUpTo(subtotals(flink.environment(null)), 8);
      flink.run(subtotals(flink.environment(flink.stop()).setParallelism(3)));
    }

    assertThat(COUNTS.stream().mapToLong(it -> it).sum()).isEqualTo(24 + 2 * 8);
    assertThat(error("unionSubtotals")).contains("at a higher parallelism", "union state");
  }

  private static StreamExecutionEnvironment subtotals(StreamExecutionEnvironment env) {
    Subtotals.of(PlainFlink.counted(Numbers.in(env, Numbers.Flaw.NONE)), true)
        .filter(count -> COUNTS.add(count));
    return env;
  }

  private void restart(RowWriter.Flaw flaw, String checkpoint) throws Exception {
    try (PlainFlink flink = new PlainFlink(folder)) {
      StreamExecutionEnvironment env = flink.environment(checkpoint);
      RowWriter.write(PlainFlink.counted(Numbers.in(env, Numbers.Flaw.NONE)), rows(), flaw);
      flink.run(env);
    }
  }

  private Path rows() {
    return folder.resolve("rows");
  }

  private static String error(String test) {
    return Launched.standard(Jobs.class, test).error(Check.RECOVERY).message();
  }

  private static void failIfArmed() throws IOException {
    if (ARMED.getAndSet(false)) {
      throw new IOException("on purpose");
    }
  }

  private static final class SpoilsOneCheckpoint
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
          .getListState(new ListStateDescriptor<>("spoilt", Unwritable.class))
          .add(new Unwritable());
    }
  }

  /** It fails as it is written, which is after the snapshot and on another thread. */
  public static final class Unwritable implements org.apache.flink.types.Value {
    @Override
    public void write(DataOutputView out) throws IOException {
      failIfArmed();
    }

    @Override
    public void read(DataInputView in) {}
  }

  static class Jobs {
    @TempDir Path folder;

    @PipelineTest(exactlyOnce = true)
    void sound() throws Exception {
      writes(Numbers.Flaw.NONE, RowWriter.Flaw.NONE);
    }

    @PipelineTest
    void dropsReturnedSplits() throws Exception {
      writes(Numbers.Flaw.DROPS_RETURNED_SPLITS, RowWriter.Flaw.NONE);
    }

    @PipelineTest
    void storesNothingPending() throws Exception {
      writes(Numbers.Flaw.NONE, RowWriter.Flaw.STORES_NOTHING_PENDING);
    }

    @PipelineTest
    void replacesPending() throws Exception {
      writes(Numbers.Flaw.NONE, RowWriter.Flaw.REPLACES_PENDING);
    }

    @PipelineTest
    void flushesOnlyInClose() throws Exception {
      writes(Numbers.Flaw.NONE, RowWriter.Flaw.FLUSHES_ONLY_IN_CLOSE);
    }

    @PipelineTest(exactlyOnce = true)
    void cleansUpOnlyInClose() throws Exception {
      writes(Numbers.Flaw.NONE, RowWriter.Flaw.CLEANS_UP_ONLY_IN_CLOSE);
    }

    @PipelineTest
    void soundSubtotals() throws Exception {
      counts(false);
    }

    @PipelineTest
    void unionSubtotals() throws Exception {
      counts(true);
    }

    private void writes(Numbers.Flaw source, RowWriter.Flaw writer) throws Exception {
      StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
      RowWriter.write(Numbers.in(env, source), folder.resolve("rows"), writer);
      env.execute();
      assertEquals(Numbers.ALL, RowWriter.rows(folder.resolve("rows")));
    }

    private static void counts(boolean union) throws Exception {
      DataStream<Long> counts =
          Subtotals.of(
              Numbers.in(StreamExecutionEnvironment.getExecutionEnvironment(), Numbers.Flaw.NONE),
              union);
      assertEquals(24, counts.executeAndCollect(100).stream().mapToLong(it -> it).sum());
    }
  }
}
