package io.github.flinkverify.datastream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.PipelineTest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.util.Collector;

/** What each step waits for, and how a wrong one fails. */
class PipelineStepsTest {

  private static final MapStateDescriptor<String, Integer> RATES =
      new MapStateDescriptor<>("rates", Types.STRING, Types.INT);

  @PipelineTest
  void aStepWaitsForAsyncRequestsEvenIfTheyEmitNothing(Pipeline pipeline) {
    Input<Integer> numbers = pipeline.input(Integer.class);
    Output<Integer> even =
        pipeline.output(
            AsyncDataStream.unorderedWait(
                    numbers.stream().rebalance(), new KeepEven(), 1, TimeUnit.MINUTES)
                .keyBy(n -> n)
                .map(n -> n));

    for (int n = 0; n < 20; n++) {
      numbers.send(n);
      assertThat(even.take()).isEqualTo(n % 2 == 0 ? List.of(n) : List.of());
    }
  }

  @PipelineTest
  void aBroadcastReachesEveryInstanceBeforeTheNextStep(Pipeline pipeline) {
    Input<Integer> amounts = pipeline.input(Integer.class);
    Input<Integer> rates = pipeline.input(Integer.class);
    Output<Integer> converted =
        pipeline.output(
            amounts.stream()
                .connect(rates.stream().broadcast(RATES))
                .process(new Convert())
                .uid("convert"));

    for (int rate = 1; rate < 10; rate++) {
      rates.send(rate);
      amounts.send(1, 2, 3);
      assertThat(converted.take()).containsExactly(rate, 2 * rate, 3 * rate);
    }
    assertThat(pipeline.state("convert", "rates").entries()).isEqualTo(1);
    assertThat(pipeline.state("convert", "rates").value("rate", Integer.class)).contains(9);
  }

  @PipelineTest
  void aSourceOfTheJobsOwnIsReadBeforeTheFirstStep(Pipeline pipeline) {
    Input<Integer> amounts = pipeline.input(Integer.class);
    Output<Integer> converted =
        pipeline.output(
            amounts.stream()
                .connect(pipeline.environment().fromData(2, 7).broadcast(RATES))
                .process(new Convert())
                .uid("convert"));

    amounts.send(1, 2);
    amounts.end();

    assertThat(converted.take()).containsExactly(7, 14);
    assertThatThrownBy(() -> pipeline.timers("convert"))
        .hasMessageContaining("The job has finished");
  }

  @PipelineTest
  void theClockClosesProcessingTimeWindowsInOrder(Pipeline pipeline) {
    Input<Integer> numbers = pipeline.input(Integer.class);
    Output<Integer> sums =
        pipeline.output(
            numbers.stream()
                .keyBy(n -> n % 2)
                .window(TumblingProcessingTimeWindows.of(Duration.ofHours(1)))
                .reduce(Integer::sum)
                .uid("sum"));

    numbers.send(1, 2, 3);
    pipeline.advanceClock(Duration.ofMinutes(59));
    numbers.send(4);
    assertThat(sums.take()).isEmpty();
    pipeline.advanceClock(Duration.ofDays(400));
    assertThat(sums.take()).containsExactly(4, 6);
  }

  @PipelineTest
  void aFailureCarriesTheStepsTheirOutputAndTheWatermarks(Pipeline pipeline) {
    Input<Integer> numbers = pipeline.input(Integer.class);
    pipeline.output(numbers.stream().keyBy(n -> n).map(n -> 12 / n).uid("divide"));

    numbers.send(4);
    numbers.watermark(7);

    assertThatThrownBy(() -> numbers.send(0))
        .isInstanceOf(ArithmeticException.class)
        .satisfies(failure ->
            assertThat(failure.getSuppressed()[0].getMessage())
                .contains(
                    "watermarks from the script",
                    "2. input 1 <- 4",
                    "output 1 <- 3",
                    "=>  4. input 1 <- 0",
                    "\"divide\": watermark 7 ms"));
  }

  @PipelineTest
  void aWrongStepFailsOnItsOwnLineAndLeavesTheJobRunning(Pipeline pipeline) {
    Input<Integer> scripted = pipeline.input(Integer.class).partitions(2);
    Input<Integer> own = pipeline.input(Integer.class).jobWatermarks();
    Output<Integer> sums =
        pipeline.output(
            scripted.stream()
                .union(own.stream())
                .keyBy(n -> "all")
                .reduce(Integer::sum)
                .uid("sum"));
    scripted.watermark(10);
    scripted.partition(1).end();

    assertThatThrownBy(() -> scripted.watermark(9)).hasMessageContaining("cannot go back");
    assertThatThrownBy(() -> own.watermark(11)).hasMessageContaining("from the job's strategy");
    assertThatThrownBy(() -> scripted.partition(2).send(1))
        .hasMessageContaining("has 2 partitions");
    assertThatThrownBy(() -> scripted.partition(1).send(1))
        .hasMessageContaining("input 1[1] has ended");
    assertThatThrownBy(() -> pipeline.input(String.class))
        .hasMessageContaining("The job has started");
    assertThatThrownBy(() -> pipeline.timers("summ")).hasMessageContaining("(uid \"sum\")");
    assertThatThrownBy(() -> pipeline.state("sum", "total").bytes())
        .hasMessageContaining("It has: [_op_state]");
    assertThatThrownBy(() -> pipeline.state("sum", "_op_state").value(1, Integer.class))
        .hasMessageContaining("not of type java.lang.Integer");
    scripted.send(5);
    assertThat(sums.take()).containsExactly(5);
  }

  @PipelineTest
  @SuppressWarnings("deprecation")
  void aLoadedMainRunsNoSourceOrSinkThatWasNotAskedFor(Pipeline pipeline) throws Exception {
    pipeline.load(() -> {
      StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
      DataStream<String> lines = env.fromElements("real").name("lines");
      lines
          .union(env.fromData("header").name("header"))
          .map(String::length)
          .print()
          .name("console");
      env.execute();
      throw new AssertionError("The main went on.");
    });

    assertThatThrownBy(() -> pipeline.replaceSource("line", String.class))
        .hasMessageContaining("It has: \"lines\", \"header\"");
    assertThatThrownBy(() -> pipeline.replaceSink("console", String.class))
        .hasMessageContaining("carries java.lang.Integer");
    Input<String> lines = pipeline.replaceSource("lines", String.class);
    assertThatThrownBy(() -> lines.send("a"))
        .hasMessageContaining("would run for real: \"header\", \"console\"");
    pipeline.keep("header");
    Output<Integer> console = pipeline.replaceSink("console", Integer.class);
    lines.send("ab");
    assertThat(console.take()).containsExactly(6, 2);
  }

  private static final class KeepEven implements AsyncFunction<Integer, Integer> {
    @Override
    public void asyncInvoke(Integer n, ResultFuture<Integer> result) {
      CompletableFuture.delayedExecutor(n % 3, TimeUnit.MILLISECONDS)
          .execute(() -> result.complete(n % 2 == 0 ? List.of(n) : List.of()));
    }
  }

  private static final class Convert extends BroadcastProcessFunction<Integer, Integer, Integer> {
    @Override
    public void processElement(Integer amount, ReadOnlyContext context, Collector<Integer> out)
        throws Exception {
      out.collect(amount * context.getBroadcastState(RATES).get("rate"));
    }

    @Override
    public void processBroadcastElement(Integer rate, Context context, Collector<Integer> out)
        throws Exception {
      context.getBroadcastState(RATES).put("rate", rate);
    }
  }
}
