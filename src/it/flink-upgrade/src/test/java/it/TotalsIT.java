package it;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.flinkverify.PipelineTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

class TotalsIT {

  @PipelineTest
  void inAPojo() throws Exception {
    sums(Types.POJO(Total.class, Map.of("sum", Types.LONG, "latest", Types.LIST(Types.LONG))));
  }

  @PipelineTest
  void inKryo() throws Exception {
    sums(Types.GENERIC(Total.class));
  }

  private static void sums(TypeInformation<Total> type) throws Exception {
    List<Long> sums =
        StreamExecutionEnvironment.getExecutionEnvironment()
            .fromSequence(1, 20)
            .setParallelism(1)
            .keyBy(number -> number % 2)
            .map(new Sum(type))
            .uid("sum")
            .executeAndCollect(100);
    assertTrue(sums.containsAll(List.of(100L, 110L)), sums::toString);
  }

  public static class Total {
    public long sum;
    public List<Long> latest = new ArrayList<>();
  }

  private static final class Sum extends RichMapFunction<Long, Long> {
    private final ValueStateDescriptor<Total> descriptor;

    Sum(TypeInformation<Total> type) {
      descriptor = new ValueStateDescriptor<>("total", type);
    }

    @Override
    public Long map(Long number) throws Exception {
      ValueState<Total> state = getRuntimeContext().getState(descriptor);
      Total total = state.value() == null ? new Total() : state.value();
      total.sum += number;
      total.latest = new ArrayList<>(List.of(number));
      state.update(total);
      return total.sum;
    }
  }
}
