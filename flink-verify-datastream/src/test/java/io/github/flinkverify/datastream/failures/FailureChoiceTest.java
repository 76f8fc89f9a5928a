package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.internal.verdict.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One failure stands for all only where no code can tell them apart. */
class FailureChoiceTest {
  private static final int SHORT = 24;
  private static final int LONG = 40;

  @Test
  void aJobThatKeepsAllInKeyedStateMeetsOneUnlessTheSearchIsThorough() {
    assertThat(failuresMet("standard", "keepsAllInKeyedState")).hasSize(1);
    assertThat(failuresMet("thorough", "keepsAllInKeyedState")).hasSizeGreaterThan(4);
  }

  @Test
  void settingsAndMetricsInFieldsAreNothingToLose() {
    assertThat(failuresMet("standard", "hasSettingsAndAMetric")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "setsAFieldAsItGoes",
        "setsAFieldFromAnInnerClass",
        "opensAList",
        "capturesAnArray",
        "hasAListInAField"
      })
  void whatAFieldHoldsNeedsEveryFailureUnlessACopyCanBeRestoredAfterEachRecord(String test) {
    assertThat(failuresMet("standard", test, SHORT)).hasSize(1);
    assertThat(failuresMet("standard", test, LONG)).hasSizeGreaterThan(4);
  }

  @Test
  void aFieldThatMattersOnlyEarlyInTheInputIsStillFound() {
    Jobs.records = SHORT;
    Launched.standard(Jobs.class, "holdsBackItsFirstRecord").error(Check.RECOVERY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"remembersWithNoCopy", "closesSomething", "resetsAStatic", "readsItsOwnSource"})
  void anyOtherJobMeetsThemAll(String test) {
    assertThat(failuresMet("standard", test)).hasSizeGreaterThan(4);
  }

  private static List<String> failuresMet(String depth, String test) {
    return failuresMet(depth, test, SHORT);
  }

  private static List<String> failuresMet(String depth, String test, int records) {
    Jobs.records = records;
    return Launched.with(Map.of("depth", depth, "budgetSeconds", "1"), Jobs.class, test)
        .clean(Check.RECOVERY)
        .outcomes(Check.RECOVERY)
        .stream()
        .filter(it -> it.status() == Outcome.Status.PASSED)
        .flatMap(it -> Stream.of(it.detail().split("; ")))
        .toList();
  }

  static class Jobs {
    private static final AtomicInteger SEEN = new AtomicInteger();
    private static int records = SHORT;

    private final StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment();

    @PipelineTest
    void keepsAllInKeyedState() throws Exception {
      assertThat(numbers().reduce(Math::max).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void readsItsOwnSource() throws Exception {
      assertThat(
              Numbers.in(env, Numbers.Flaw.NONE)
                  .keyBy(number -> 0)
                  .reduce(Math::max)
                  .executeAndCollect(100))
          .hasSize(records);
    }

    @PipelineTest
    void capturesAnArray() throws Exception {
      long[] last = new long[1];
      assertThat(numbers().map(number -> last[0] = number).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void hasAListInAField() throws Exception {
      assertThat(numbers().map(new Remembering()).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void closesSomething() throws Exception {
      assertThat(numbers().map(new Closing()).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void resetsAStatic() throws Exception {
      assertThat(numbers().map(new Resetting()).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void hasSettingsAndAMetric() throws Exception {
      assertThat(numbers().map(new Configured(2)).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void setsAFieldAsItGoes() throws Exception {
      assertThat(numbers().map(new Noting()).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void setsAFieldFromAnInnerClass() throws Exception {
      assertThat(numbers().map(new NotingInside()).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void opensAList() throws Exception {
      assertThat(numbers().map(new Listing()).executeAndCollect(100)).hasSize(records);
    }

    @PipelineTest
    void remembersWithNoCopy() throws Exception {
      long[] last = new long[1];
      assertThat(
              numbers()
                  .map(number -> last[0] = number + Math.min(0, SEEN.incrementAndGet()))
                  .executeAndCollect(100))
          .hasSize(records);
    }

    @PipelineTest
    void holdsBackItsFirstRecord() throws Exception {
      assertThat(numbers().flatMap(new HoldingBack()).executeAndCollect(100)).hasSize(records);
    }

    private KeyedStream<Long, Integer> numbers() {
      return env.fromData(LongStream.range(0, records).boxed().toList()).keyBy(number -> 0);
    }

    private static final class Configured extends RichMapFunction<Long, String> {
      private int factor;
      private transient String unit;
      private transient Counter seen;

      Configured(int factor) {
        this.factor = factor;
      }

      @Override
      public void open(OpenContext context) {
        unit = " kg";
        seen = getRuntimeContext().getMetricGroup().counter("seen");
      }

      @Override
      public String map(Long number) {
        seen.inc();
        return factor * number + unit;
      }
    }

    private static final class Noting implements MapFunction<Long, Long> {
      private long last;

      @Override
      public Long map(Long number) {
        last = number;
        return last;
      }
    }

    private static final class NotingInside implements MapFunction<Long, Long> {
      private long last;

      @Override
      public Long map(Long number) {
        new Note().take(number);
        return last;
      }

      private final class Note {
        void take(long number) {
          last = number;
        }
      }
    }

    private static final class Listing extends RichMapFunction<Long, Long> {
      private transient List<Long> last;

      @Override
      public void open(OpenContext context) {
        last = new ArrayList<>(List.of(0L));
      }

      @Override
      public Long map(Long number) {
        last.set(0, number);
        return number;
      }
    }

    private static final class HoldingBack implements FlatMapFunction<Long, Long> {
      private Long held;

      @Override
      public void flatMap(Long number, Collector<Long> out) {
        if (held != null) {
          out.collect(held);
        }
        held = number == 0 ? number : null;
        if (held == null) {
          out.collect(number);
        }
      }
    }

    private static final class Remembering implements MapFunction<Long, Long> {
      private final List<Long> last = new ArrayList<>(List.of(0L));

      @Override
      public Long map(Long number) {
        last.set(0, number);
        return number;
      }
    }

    private static final class Closing extends RichMapFunction<Long, Long> {
      @Override
      public Long map(Long number) {
        return number;
      }

      @Override
      public void close() {
        SEEN.incrementAndGet();
      }
    }

    private static final class Resetting extends RichMapFunction<Long, Long> {
      @Override
      public void open(OpenContext context) {
        SEEN.set(0);
      }

      @Override
      public Long map(Long number) {
        return number;
      }
    }
  }
}
