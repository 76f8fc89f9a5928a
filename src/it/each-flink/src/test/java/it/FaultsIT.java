package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

class FaultsIT {

  private final DataStream<Long> numbers =
      StreamExecutionEnvironment.getExecutionEnvironment().fromSequence(1, 20);

  @PipelineTest
  void countInState() throws Exception {
    assertEquals(10, Collections.max(perParity(new CountInState())));
  }

  @PipelineTest
  void countInAField() throws Exception {
    assertEquals(10, Collections.max(perParity(new CountInAField())));
  }

  @PipelineTest
  void everyRecordIsKept() throws Exception {
    assertEquals(20, Collections.max(perParity(new KeepAll())));
  }

  @PipelineTest
  void arrayInTheKey() throws Exception {
    numbers.keyBy(Digits::of).map(new CountInState()).uid("count").executeAndCollect(100);
  }

  private List<Long> perParity(MapFunction<Long, Long> function) throws Exception {
    return numbers.keyBy(number -> number % 2).map(function).uid("count").executeAndCollect(100);
  }

  /** A key whose hash is that of its array's identity. */
  public static class Digits {
    public int[] digits;

    static Digits of(long number) {
      Digits key = new Digits();
      key.digits = new int[] {(int) number % 2};
      return key;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(digits);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Digits && ((Digits) other).digits == digits;
    }
  }

  private static final class CountInState extends RichMapFunction<Long, Long> {
    @Override
    public Long map(Long number) throws Exception {
      ValueState<Long> count =
          getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.LONG));
      count.update(count.value() == null ? 1 : count.value() + 1);
      return count.value();
    }
  }

  private static final class CountInAField implements MapFunction<Long, Long> {
    private final Map<Long, Long> counts = new HashMap<>();

    @Override
    public Long map(Long number) {
      return counts.merge(number % 2, 1L, Long::sum);
    }
  }

  private static final class KeepAll extends RichMapFunction<Long, Long> {
    @Override
    public Long map(Long number) throws Exception {
      getRuntimeContext().getListState(new ListStateDescriptor<>("all", Types.LONG)).add(number);
      return number;
    }
  }
}
