package io.github.flinkverify.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import java.time.Duration;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.SourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

class SourceFunctionTest {

  @PipelineTest
  @Allow(check = Check.LATE_EVENTS, reason = "the test sends them to see them dropped")
  @SuppressWarnings("deprecation")
  void aSourceFunctionsOwnWatermarksDropExactlyWhatIsBehindThem() throws Exception {
    List<Long> sums =
        StreamExecutionEnvironment.getExecutionEnvironment()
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
