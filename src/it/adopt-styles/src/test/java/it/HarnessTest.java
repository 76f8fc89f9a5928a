package it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.ProcessFunctionTestHarnesses;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class HarnessTest {
  private static final long NOON = 1_700_000_000_000L;
  private static final AtomicInteger CALLS = new AtomicInteger();

  public record Reading(String region, long time) {}

  @Test
  void faulty() throws Exception {
    try (var harness = harness(false)) {
      assertCounts(harness, true);
    }
  }

  /** The call that it expects to fail is no part of the seed. */
  @Test
  void sound() throws Exception {
    var harness = harness(true);
    assertCounts(harness, true);
    assertThrows(
        IllegalArgumentException.class, () -> harness.processElement(new Reading("", 1), 1));
  }

  @Test
  void givesNoTimestamps() throws Exception {
    assertCounts(harness(true), false);
  }

  @Test
  void readsBroadcastState() throws Exception {
    try (var harness =
        ProcessFunctionTestHarnesses.forBroadcastProcessFunction(new Limit(), Limit.STATE)) {
      harness.processBroadcastElement(2, 1);
      harness.processElement(1, 2);
      harness.processElement(3, 3);
      assertEquals(List.of(3), harness.extractOutputValues());
    }
  }

  @Test
  void countsInAField() throws Exception {
    var harness = ProcessFunctionTestHarnesses.forProcessFunction(new Numbering());
    for (String word : List.of("a", "b", "c", "d")) {
      harness.processElement(word, 0);
    }
    assertEquals(List.of("a1", "b2", "c3", "d4"), harness.extractOutputValues());
  }

  @Test
  void callsOutside() throws Exception {
    ProcessFunctionTestHarnesses.forProcessFunction(new Caller()).processElement("a", 0);
    assertEquals(1, CALLS.get());
  }

  @AfterAll
  static void noCopyHasCalled() {
    assertEquals(1, CALLS.get());
  }

  private static KeyedOneInputStreamOperatorTestHarness<String, Reading, Integer> harness(
      boolean clears) throws Exception {
    return ProcessFunctionTestHarnesses.forKeyedProcessFunction(
        new PerMinute(clears), Reading::region, Types.STRING);
  }

  private static void assertCounts(
      KeyedOneInputStreamOperatorTestHarness<String, Reading, Integer> harness, boolean stamped)
      throws Exception {
    for (long time : List.of(NOON, NOON + 1_000, NOON + 2_000)) {
      harness.processElement(new Reading("EU", time), stamped ? time : 0);
    }
    harness.processWatermark(NOON + Duration.ofMinutes(2).toMillis());
    assertEquals(List.of(3), harness.extractOutputValues());
  }

  static final class PerMinute extends KeyedProcessFunction<String, Reading, Integer> {
    private final boolean clears;

    PerMinute(boolean clears) {
      this.clears = clears;
    }

    @Override
    public void processElement(Reading reading, Context context, Collector<Integer> out)
        throws Exception {
      if (reading.region().isEmpty()) {
        throw new IllegalArgumentException("no region");
      }
      times().add(reading.time());
      context.timerService().registerEventTimeTimer((reading.time() / 60_000 + 1) * 60_000);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Integer> out)
        throws Exception {
      int count = 0;
      for (long seen : times().get()) {
        count += seen >= time - 60_000 ? 1 : 0;
      }
      out.collect(count);
      if (clears) {
        times().clear();
      }
    }

    private ListState<Long> times() {
      return getRuntimeContext().getListState(new ListStateDescriptor<>("times", Types.LONG));
    }
  }

  static final class Limit extends BroadcastProcessFunction<Integer, Integer, Integer> {
    static final MapStateDescriptor<String, Integer> STATE =
        new MapStateDescriptor<>("limit", Types.STRING, Types.INT);

    @Override
    public void processElement(Integer value, ReadOnlyContext context, Collector<Integer> out)
        throws Exception {
      Integer limit = context.getBroadcastState(STATE).get("limit");
      if (limit != null && value > limit) {
        out.collect(value);
      }
    }

    @Override
    public void processBroadcastElement(Integer limit, Context context, Collector<Integer> out)
        throws Exception {
      context.getBroadcastState(STATE).put("limit", limit);
    }
  }

  static final class Numbering extends ProcessFunction<String, String> {
    private int count;

    @Override
    public void processElement(String word, Context context, Collector<String> out) {
      out.collect(word + ++count);
    }
  }

  static final class Caller extends ProcessFunction<String, String> {
    @Override
    public void processElement(String word, Context context, Collector<String> out) {
      CALLS.incrementAndGet();
    }
  }
}
