package upgrade;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Each test passes on the released job and on today's. Only the step from one to the other can
 * fail.
 */
class UpgradeIT {

  @PipelineTest
  void changedUid() throws Exception {
    assertEquals(20, highest(counts(40).uid(Job.RENAMED_UID)));
  }

  @PipelineTest
  void missingUid() throws Exception {
    SingleOutputStreamOperator<Integer> counts = counts(40);
    assertEquals(20, highest(Job.DROPPED_UID == null ? counts : counts.uid(Job.DROPPED_UID)));
  }

  @PipelineTest
  void incompatibleType() throws Exception {
    assertEquals(20, highest(rows(40).keyBy(row -> row % 2).map(new CountRetyped()).uid("totals")));
  }

  @PipelineTest
  void renamedField() throws Exception {
    assertEquals(20, highest(rows(40).keyBy(row -> row % 2).map(new CountRenamed()).uid("totals")));
  }

  @PipelineTest
  void mapKeyWithANewField() throws Exception {
    assertEquals(20, highest(rows(40).keyBy(row -> row % 2).map(new CountInMap()).uid("totals")));
  }

  @PipelineTest
  void keyOfAnotherType() throws Exception {
    assertEquals(20, highest(rows(40).keyBy(Job::retypedKey).map(new Count()).uid("totals")));
  }

  @PipelineTest
  void otherKeyOfTheSameType() throws Exception {
    assertEquals(20, highest(rows(40).keyBy(Job::otherKey).map(new Count()).uid("totals")));
  }

  @PipelineTest
  void changedMaxParallelism() throws Exception {
    assertEquals(20, highest(counts(40).uid("totals").setMaxParallelism(Job.MAX_PARALLELISM)));
  }

  @PipelineTest
  void reorderedEnumUnderKryo() throws Exception {
    assertEquals(Set.of("GOLD"), tiers(Types.GENERIC(Job.Tier.class)));
  }

  @PipelineTest
  void soundReorderedEnumUnderItsOwnSerializer() throws Exception {
    assertEquals(Set.of("GOLD"), tiers(Types.ENUM(Job.Tier.class)));
  }

  @PipelineTest
  void soundWithANewFieldAndANewStep() throws Exception {
    DataStream<Integer> rows =
        Job.DROPPED_UID == null ? rows(40).filter(row -> row >= 0).setParallelism(1) : rows(40);
    assertEquals(20, highest(rows.keyBy(row -> row % 2).map(new Count()).uid("totals")));
  }

  @PipelineTest
  void soundWithALongerInput() throws Exception {
    assertEquals(Job.ROWS / 2, highest(counts(Job.ROWS).uid("totals")));
  }

  @PipelineTest
  void changedUidInAScript(Pipeline pipeline) {
    assertEquals(List.of(1, 2, 3, 4), scripted(pipeline, Job.RENAMED_UID));
  }

  @PipelineTest
  void soundScript(Pipeline pipeline) {
    assertEquals(List.of(1, 2, 3, 4), scripted(pipeline, "totals"));
  }

  static SingleOutputStreamOperator<Integer> counts(int rows) {
    return rows(rows).keyBy(row -> row % 2).map(new Count());
  }

  static int highest(DataStream<Integer> counts) throws Exception {
    return Collections.max(counts.executeAndCollect(100));
  }

  private static List<Integer> scripted(Pipeline pipeline, String uid) {
    Input<Integer> rows = pipeline.input(Integer.class);
    Output<Integer> counts =
        pipeline.output(rows.stream().keyBy(row -> row % 2).map(new Count()).uid(uid));
    rows.send(0, 2, 4, 6);
    return counts.take();
  }

  private static DataStream<Integer> rows(int count) {
    return StreamExecutionEnvironment.getExecutionEnvironment()
        .fromData(IntStream.range(0, count).boxed().toList());
  }

  private static Set<String> tiers(TypeInformation<Job.Tier> type) throws Exception {
    return Set.copyOf(
        rows(40)
            .keyBy(row -> row % 2)
            .map(new FirstTier(type))
            .uid("totals")
            .executeAndCollect(100));
  }

  private static final class Count extends RichMapFunction<Integer, Integer> {
    @Override
    public Integer map(Integer row) throws Exception {
      ValueState<Job.Extended> state =
          getRuntimeContext().getState(new ValueStateDescriptor<>("total", Job.Extended.class));
      Job.Extended total = state.value() == null ? new Job.Extended() : state.value();
      total.count++;
      state.update(total);
      return total.count;
    }
  }

  private static final class CountRetyped extends RichMapFunction<Integer, Integer> {
    @Override
    public Integer map(Integer row) throws Exception {
      ValueState<Job.Retyped> state =
          getRuntimeContext().getState(new ValueStateDescriptor<>("total", Job.Retyped.class));
      Job.Retyped total = state.value() == null ? new Job.Retyped() : state.value();
      total.count++;
      state.update(total);
      return Math.toIntExact(total.count);
    }
  }

  private static final class CountRenamed extends RichMapFunction<Integer, Integer> {
    @Override
    public Integer map(Integer row) throws Exception {
      ValueState<Job.Renamed> state =
          getRuntimeContext().getState(new ValueStateDescriptor<>("total", Job.Renamed.class));
      Job.Renamed total = state.value() == null ? new Job.Renamed() : state.value();
      int count = total.add();
      state.update(total);
      return count;
    }
  }

  private static final class CountInMap extends RichMapFunction<Integer, Integer> {
    @Override
    public Integer map(Integer row) throws Exception {
      MapState<Job.Place, Integer> state =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("total", Job.Place.class, Integer.class));
      Job.Place place = new Job.Place();
      state.put(place, state.contains(place) ? state.get(place) + 1 : 1);
      return state.get(place);
    }
  }

  private static final class FirstTier extends RichMapFunction<Integer, String> {
    private final TypeInformation<Job.Tier> type;

    FirstTier(TypeInformation<Job.Tier> type) {
      this.type = type;
    }

    @Override
    public String map(Integer row) throws Exception {
      ValueState<Job.Tier> tier =
          getRuntimeContext().getState(new ValueStateDescriptor<>("total", type));
      if (tier.value() == null) {
        tier.update(Job.Tier.GOLD);
      }
      return tier.value().name();
    }
  }
}
