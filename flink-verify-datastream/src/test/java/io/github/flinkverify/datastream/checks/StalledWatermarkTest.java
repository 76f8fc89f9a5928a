package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.sumPerTenSeconds;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static io.github.flinkverify.datastream.checks.Streams.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.datastream.checks.Streams.Event;
import io.github.flinkverify.spi.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs and requests that hold event time back. */
class StalledWatermarkTest {

  @ParameterizedTest
  @CsvSource({
    "emptyPartition, emitted nothing",
    "emptyPartitionInAScript, emitted nothing",
    "branchThatFallsSilent, fell silent",
    "timeoutThatNeverCompletesItsResult, left open by timeout()",
    "timeoutWhileAClientHoldsTheResult, left open by timeout()"
  })
  void whatHoldsEventTimeBackIsAnError(String job, String evidence) {
    assertThat(Launched.standard(Jobs.class, job).error(Check.STALLED_WATERMARK).message())
        .contains(evidence);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "soundEmptyPartitionWithIdleness",
        "soundEmptyPartitionThatEnds",
        "soundScriptOnceThePartitionIsIdle",
        "soundBranchThatIsOnlySparse",
        "soundTimeoutThatCompletes",
        "soundTimeoutWithAFallbackThatAnswersLater",
        "soundReaderThatMarksItselfIdle"
      })
  void anInputThatGivesWayIsNoError(String job) {
    assertThat(Launched.standard(Jobs.class, job).passed().findings(Check.STALLED_WATERMARK))
        .noneMatch(finding -> finding.severity() == Severity.ERROR);
  }

  static class Jobs {

    @PipelineTest(timeoutSeconds = 3)
    void emptyPartition() throws Exception {
      assertEquals(10, firstSum(within(0)));
    }

    @PipelineTest
    void soundEmptyPartitionWithIdleness() throws Exception {
      assertEquals(10, firstSum(within(0).withIdleness(Duration.ofMillis(200))));
    }

    @PipelineTest
    void soundEmptyPartitionThatEnds() throws Exception {
      assertEquals(
          60,
          total(
              sumPerTenSeconds(
                  env()
                      .fromSource(new ListSource(0, true, 60, 0), within(0), "rows")
                      .setParallelism(2))));
    }

    @PipelineTest
    void emptyPartitionInAScript(Pipeline pipeline) {
      Input<Event> events = pipeline.input(Event.class).partitions(2).jobWatermarks(within(0));
      Output<Event> sums = pipeline.output(sumPerTenSeconds(events.stream()));
      steady(15, 1).forEach(events.partition(0)::send);
      assertEquals(1, sums.take().size());
    }

    @PipelineTest
    void soundScriptOnceThePartitionIsIdle(Pipeline pipeline) {
      Input<Event> events =
          pipeline
              .input(Event.class)
              .partitions(2)
              .jobWatermarks(within(0).withIdleness(Duration.ofMinutes(1)));
      Output<Event> sums = pipeline.output(sumPerTenSeconds(events.stream()));
      steady(15, 1).forEach(events.partition(0)::send);
      assertTrue(sums.take().isEmpty());
      pipeline.advanceClock(Duration.ofSeconds(40));
      events.partition(0).send(new Event("k0", 15_000, 1));
      pipeline.advanceClock(Duration.ofSeconds(40));
      assertEquals(1, sums.take().size());
    }

    @PipelineTest
    void branchThatFallsSilent() throws Exception {
      assertEquals(201, total(branches(event -> event.millis() == 0)));
    }

    @PipelineTest
    void soundBranchThatIsOnlySparse() throws Exception {
      assertEquals(205, total(branches(event -> event.millis() % 40_000 == 0)));
    }

    @PipelineTest
    void timeoutThatNeverCompletesItsResult() throws Exception {
      assertEquals(19, total(lookedUp(false)));
    }

    @PipelineTest
    void soundTimeoutThatCompletes() throws Exception {
      assertEquals(19, total(lookedUp(true)));
    }

    private static int firstSum(WatermarkStrategy<Event> strategy) throws Exception {
      DataStream<Event> events =
          env().fromSource(new ListSource(0, false, 60, 0), strategy, "rows").setParallelism(2);
      return sumPerTenSeconds(events).executeAndCollect(5).get(0).value();
    }

    private static DataStream<Event> branches(FilterFunction<Event> rare) {
      DataStream<Event> events = env().fromData(steady(200, 2));
      return sumPerTenSeconds(
          events
              .assignTimestampsAndWatermarks(within(0))
              .union(
                  events.filter(rare).setParallelism(1).assignTimestampsAndWatermarks(within(0))));
    }

    private static DataStream<Event> lookedUp(boolean completes) {
      return sumPerTenSeconds(
          AsyncDataStream.orderedWait(
                  Streams.timed(steady(20, 2)), new Lookup(completes), 200, TimeUnit.MILLISECONDS)
              .uid("lookup"));
    }

    /** The service never answers for one event. */
    private static final class Lookup implements AsyncFunction<Event, Event> {
      private final boolean completes;

      Lookup(boolean completes) {
        this.completes = completes;
      }

      @Override
      public void asyncInvoke(Event event, ResultFuture<Event> result) {
        if (event.millis() != 7_000) {
          ForkJoinPool.commonPool().execute(() -> result.complete(List.of(event)));
        }
      }

      @Override
      public void timeout(Event event, ResultFuture<Event> result) {
        if (completes) {
          result.complete(List.<Event>of());
        }
      }
    }

    @PipelineTest
    void soundReaderThatMarksItselfIdle() throws Exception {
      DataStream<Event> events =
          env()
              .fromSource(new ListSource(0, false, 60, 0).markingIdle(), within(0), "rows")
              .setParallelism(2);
      assertEquals(10, sumPerTenSeconds(events).executeAndCollect(5).get(0).value());
    }

    @PipelineTest(timeoutSeconds = 5)
    void timeoutWhileAClientHoldsTheResult() throws Exception {
      assertEquals(
          2,
          total(
              AsyncDataStream.orderedWait(
                  timed(steady(2, 1)), new Holding(false), 1, TimeUnit.MILLISECONDS)));
    }

    @PipelineTest
    void soundTimeoutWithAFallbackThatAnswersLater() throws Exception {
      assertEquals(
          2,
          total(
              AsyncDataStream.orderedWait(
                  timed(steady(2, 1)), new Holding(true), 1, TimeUnit.MILLISECONDS)));
    }

    /** Its client never answers, and keeps every request. */
    private static final class Holding implements AsyncFunction<Event, Event> {
      private final boolean fallsBack;
      private final List<Object> requests = new ArrayList<>();

      Holding(boolean fallsBack) {
        this.fallsBack = fallsBack;
      }

      @Override
      public void asyncInvoke(Event event, ResultFuture<Event> result) {
        requests.add(result);
      }

      @Override
      public void timeout(Event event, ResultFuture<Event> result) {
        if (fallsBack) {
          CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS)
              .execute(() -> result.complete(List.of(event)));
        }
      }
    }
  }
}
