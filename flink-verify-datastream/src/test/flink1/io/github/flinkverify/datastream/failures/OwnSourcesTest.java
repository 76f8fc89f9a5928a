package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.SourceFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources of Flink's older kind, most of which cannot go back to a checkpoint. */
class OwnSourcesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "startsOver",
        "startsOverWithNewValues",
        "takesFromAQueue",
        "storesItsPosition",
        "storesBeforeItEmits",
        "neverEnds"
      })
  void aSoundJobBehindOnePasses(String test) {
    Jobs.inAField = false;
    Launched.standard(Jobs.class, test).clean(Check.RECOVERY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"startsOver", "takesFromAQueue", "storesItsPosition"})
  void aFaultBehindOneIsFound(String test) {
    Jobs.inAField = true;
    assertThat(Launched.standard(Jobs.class, test).error(Check.RECOVERY).operator())
        .isEqualTo("count");
  }

  @Test
  void oneThatStoredItsPositionAndStartsOverIsAtFault() {
    Jobs.inAField = false;
    assertThat(Launched.standard(Jobs.class, "ignoresItsPosition").error(Check.RECOVERY).operator())
        .isEqualTo("source");
  }

  static class Jobs {
    static volatile boolean inAField;

    @PipelineTest
    void startsOver() throws Exception {
      counts(new Plain(false, true), 100);
    }

    @PipelineTest
    void startsOverWithNewValues() throws Exception {
      counts(new Plain(true, true), 100);
    }

    @PipelineTest
    void neverEnds() throws Exception {
      counts(new Plain(false, false), 10);
    }

    @PipelineTest
    void takesFromAQueue() throws Exception {
      LongStream.range(0, 10).forEach(FromQueue.QUEUE::add);
      counts(new FromQueue(), 100);
    }

    @PipelineTest
    void storesItsPosition() throws Exception {
      counts(new Storing(false, true), 100);
    }

    @PipelineTest
    void storesBeforeItEmits() throws Exception {
      counts(new Storing(true, true), 100);
    }

    @PipelineTest
    void ignoresItsPosition() throws Exception {
      counts(new Storing(false, false), 100);
    }

    private static void counts(SourceFunction<Long> source, int most) throws Exception {
      KeyedStream<Long, Integer> ones =
          StreamExecutionEnvironment.getExecutionEnvironment()
              .addSource(source)
              .uid("source")
              .keyBy(number -> 0)
              .map(number -> 1L)
              .keyBy(one -> 0);
      assertThat(
              (inAField ? ones.map(new Count()) : ones.reduce(Long::sum))
                  .uid("count")
                  .executeAndCollect(most))
          .isEqualTo(LongStream.rangeClosed(1, 10).boxed().toList());
    }
  }

  private static final class Count implements MapFunction<Long, Long> {
    private long seen;

    @Override
    public Long map(Long one) {
      return ++seen;
    }
  }

  private static final class Plain implements SourceFunction<Long> {
    private final boolean random;
    private final boolean ends;
    private final Semaphore cancelled = new Semaphore(0);

    Plain(boolean random, boolean ends) {
      this.random = random;
      this.ends = ends;
    }

    @Override
    public void run(SourceContext<Long> context) throws InterruptedException {
      LongStream.range(0, 10)
          .forEach(number -> context.collect(random ? System.nanoTime() : number));
      if (!ends) {
        cancelled.acquire();
      }
    }

    @Override
    public void cancel() {
      cancelled.release();
    }
  }

  private static final class FromQueue implements SourceFunction<Long> {
    static final Queue<Long> QUEUE = new ConcurrentLinkedQueue<>();

    @Override
    public void run(SourceContext<Long> context) {
      for (Long next = QUEUE.poll(); next != null; next = QUEUE.poll()) {
        context.collect(next);
      }
    }

    @Override
    public void cancel() {}
  }

  private static final class Storing implements SourceFunction<Long>, CheckpointedFunction {
    private final boolean first;
    private final boolean restores;
    private transient ListState<Long> stored;
    private long next;

    Storing(boolean first, boolean restores) {
      this.first = first;
      this.restores = restores;
    }

    @Override
    public void run(SourceContext<Long> context) {
      while (next < 10) {
        synchronized (context.getCheckpointLock()) {
          context.collect(first ? next++ : next);
          next += first ? 0 : 1;
        }
      }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      stored.update(List.of(next));
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      stored =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("next", Types.LONG));
      stored.get().forEach(position -> next = restores ? position : 0);
    }

    @Override
    public void cancel() {}
  }
}
