package io.github.flinkverify.datastream.failures;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Counts records in operator state. After the last number, each instance emits its count. */
final class Subtotals extends KeyedProcessFunction<Long, Long, Long>
    implements CheckpointedFunction {
  private final boolean union;
  private transient ListState<Long> stored;
  private long count;

  private Subtotals(boolean union) {
    this.union = union;
  }

  /**
   * The counts, which add up to the number of records unless every instance restores all of them.
   */
  static DataStream<Long> of(DataStream<Long> numbers, boolean union) {
    return numbers.keyBy(number -> number).process(new Subtotals(union)).uid("subtotals");
  }

  @Override
  public void processElement(Long number, Context context, Collector<Long> out) {
    count++;
    context.timerService().registerEventTimeTimer(Long.MAX_VALUE - 1);
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<Long> out) {
    if (count > 0) {
      out.collect(count);
    }
    count = 0;
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    stored.update(List.of(count));
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    ListStateDescriptor<Long> counts = new ListStateDescriptor<>("counts", Types.LONG);
    stored =
        union
            ? context.getOperatorStateStore().getUnionListState(counts)
            : context.getOperatorStateStore().getListState(counts);
    List<Long> restored = new ArrayList<>();
    stored.get().forEach(restored::add);
    // With as many counts as instances, each takes its own. That is wrong for any other number.
    int instances = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
    count =
        union && restored.size() == instances
            ? restored.get(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask())
            : restored.stream().mapToLong(it -> it).sum();
  }
}
