package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.observation.Omission;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that their test leaves, stops reading, or never asks about. */
class UnfinishedJobTest {
  @Test
  void aBoundedInputIsReadToItsEndAfterTheIteratorHasClosed() {
    assertThat(Launched.quick(Jobs.class, "readsTheFirstWindow").error(Check.LATE_EVENTS).count())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"diesBehindAClosedIterator", "restartsForEver", "diesOnAnotherThread"})
  void aJobThatDiesFailsItsTest(String test) {
    assertThat(Launched.quick(Jobs.class, test).failure()).hasStackTraceContaining("poison");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hasTwoIterators", "expectsTheFailure", "failsOnceOnPurpose"})
  void aTestThatPassesInFailsafePassesHere(String test) {
    Launched.standard(Jobs.class, test).passed();
  }

  @Test
  void anInputThatNeverEndsIsNotCalledChecked() {
    assertThat(
            Launched.quick(Jobs.class, "readsAnEndlessSequence")
                .passed()
                .outcomes(Check.LATE_EVENTS))
        .singleElement()
        .extracting(Outcome::cause)
        .isEqualTo(Omission.Cause.INCONCLUSIVE);
  }

  @Test
  void aTestThatOnlyWatchingBreaksPassesUnchecked() {
    Launched run = Launched.standard(Jobs.class, "objectsToProbes").passed();

    assertThat(run.verdict().conditions())
        .isNotEmpty()
        .extracting(Outcome::cause)
        .containsOnly(Omission.Cause.OWN_FAILURE);
    assertThat(run.verdict().notices())
        .singleElement()
        .asString()
        .contains("fails only while flink-verify watches it");
  }

  static class Jobs {
    private static final AtomicBoolean FAILED = new AtomicBoolean();
    private static volatile CountDownLatch started;

    private final StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment();

    @PipelineTest
    void readsTheFirstWindow() throws Exception {
      // More output than an iterator is given at once, so that it closes while the job runs.
      List<Long> times =
          LongStream.concat(LongStream.range(0, 5_000), LongStream.of(0)).boxed().toList();
      DataStream<Long> windows =
          env.fromData(times)
              .assignTimestampsAndWatermarks(
                  WatermarkStrategy.<Long>forMonotonousTimestamps()
                      .withTimestampAssigner((time, previous) -> time))
              .keyBy(time -> 0)
              .window(TumblingEventTimeWindows.of(Duration.ofMillis(1)))
              .reduce(Long::sum);
      assertThat(windows.executeAndCollect(1)).containsExactly(0L);
    }

    @PipelineTest
    void diesBehindAClosedIterator() throws Exception {
      poisoned().executeAndCollect().close();
    }

    @PipelineTest
    void restartsForEver() throws Exception {
      restartAtOnce();
      poisoned();
      env.executeAsync();
    }

    @PipelineTest
    void diesOnAnotherThread() throws Exception {
      started = new CountDownLatch(1);
      env.fromSequence(0, 200_000)
          .setParallelism(1)
          .map(number -> {
            started.countDown();
            return poison(number, 200_000);
          })
          .setParallelism(1);
      CompletableFuture.supplyAsync(() -> catchThrowable(env::execute));
      started.await();
    }

    @PipelineTest
    void expectsTheFailure() {
      assertThatThrownBy(() -> poisoned().executeAndCollect(100)).hasStackTraceContaining("poison");
    }

    @PipelineTest
    void failsOnceOnPurpose() throws Exception {
      FAILED.set(false);
      restartAtOnce();
      env.fromData(1L, 2L).map(number -> FAILED.getAndSet(true) ? number : poison(number, number));
      env.executeAsync();
    }

    @PipelineTest
    void hasTwoIterators() throws Exception {
      DataStream<Long> numbers = env.fromData(Numbers.ALL);
      CloseableIterator<Long> even = numbers.filter(number -> number % 2 == 0).collectAsync();
      CloseableIterator<Long> none = numbers.filter(number -> false).collectAsync();
      CloseableIterator<Long> odd = numbers.filter(number -> number % 2 == 1).collectAsync();
      env.executeAsync();
      assertThat(List.of(even, none, odd))
          .extracting(it -> CollectionUtil.iteratorToList(it).size())
          .containsExactly(12, 0, 12);
    }

    @PipelineTest
    void readsAnEndlessSequence() throws Exception {
      assertThat(env.fromSequence(0, Long.MAX_VALUE - 1).executeAndCollect(3)).hasSize(3);
    }

    @PipelineTest
    void objectsToProbes() throws Exception {
      DataStream<Boolean> watched =
          env.fromData(1)
              .map(number ->
                  Stream.of(new Throwable().getStackTrace())
                      .anyMatch(frame -> frame.getClassName().contains(".internal.")));
      assertThat(watched.executeAndCollect(1)).containsExactly(false);
    }

    private void restartAtOnce() {
      env.configure(
          Configuration.fromMap(
              Map.of(
                  "restart-strategy.type",
                  "fixed-delay",
                  "restart-strategy.fixed-delay.attempts",
                  "1000000",
                  "restart-strategy.fixed-delay.delay",
                  "10 ms")));
    }

    private DataStream<Long> poisoned() {
      return env.fromData(Numbers.ALL).map(number -> poison(number, Numbers.LAST));
    }

    private static long poison(long number, long fatal) {
      if (number == fatal) {
        throw new IllegalStateException("poison");
      }
      return number;
    }
  }
}
