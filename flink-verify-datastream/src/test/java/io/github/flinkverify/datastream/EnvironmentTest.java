package io.github.flinkverify.datastream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.SourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** The ways in which a test comes by its environment. */
class EnvironmentTest {

  private static final StreamExecutionEnvironment SHARED =
      StreamExecutionEnvironment.getExecutionEnvironment();

  private final StreamExecutionEnvironment inAField =
      StreamExecutionEnvironment.getExecutionEnvironment();

  @PipelineTest(parallelism = 3)
  void oneInAFieldTakesTheTestsParallelism() throws Exception {
    assertThat(inAField.getParallelism()).isEqualTo(3);
    assertThat(inAField.fromData(1, 2).executeAndCollect(9)).containsExactly(1, 2);
  }

  @PipelineTest
  void oneInAStaticFieldServesEveryRun() throws Exception {
    assertThat(SHARED.fromData(1, 2).executeAndCollect(9)).containsExactly(1, 2);
  }

  @PipelineTest
  void oneOnAnotherThreadReachesTheSameRun() throws Exception {
    FutureTask<List<Integer>> job =
        new FutureTask<>(
            () ->
                StreamExecutionEnvironment.getExecutionEnvironment()
                    .fromData(1, 2)
                    .executeAndCollect(9));
    new Thread(job).start();

    assertThat(job.get()).containsExactly(1, 2);
  }

  @PipelineTest
  void aJobWideParallelismOfOneIsRaised() throws Exception {
    assertThat(inAField.setParallelism(1).getParallelism()).isEqualTo(2);
    inAField.fromData(1).executeAndCollect(1);
  }

  @PipelineTest
  void tooFewSlotsAreRefusedAtOnceByTheSettingsName() throws Exception {
    assertThatThrownBy(
            () -> inAField.fromData(1).map(n -> n).setParallelism(17).executeAndCollect(1))
        .hasMessageContainingAll("needs 17 slots, and the cluster has 16", "flink-verify.slots");
    StreamExecutionEnvironment.getExecutionEnvironment().fromData(1).executeAndCollect(1);
  }

  @PipelineTest
  @Allow(check = Check.LATE_EVENTS, reason = "the test sends them to see them dropped")
  @SuppressWarnings("deprecation")
  void aSourceFunctionsOwnWatermarksDropExactlyWhatIsBehindThem() throws Exception {
    List<Long> sums =
        inAField
            .addSource(new Stamping())
            .rebalance()
            .map(n -> n)
            .keyBy(n -> 0)
            .window(TumblingEventTimeWindows.of(Duration.ofMillis(10)))
            .reduce(Long::sum)
            .executeAndCollect(999);

    assertThat(sums).hasSize(100).allMatch(sum -> sum == 1);
  }

  /** After each record and its watermark, one more for the window that has just closed. */
  @SuppressWarnings("deprecation")
  private static final class Stamping implements SourceFunction<Long> {
    @Override
    public void run(SourceContext<Long> context) {
      for (long time = 0; time < 1_000; time += 10) {
        context.collectWithTimestamp(1L, time);
        context.emitWatermark(new Watermark(time + 9));
        context.collectWithTimestamp(5L, time);
      }
    }

    @Override
    public void cancel() {}
  }
}
