package io.github.flinkverify.datastream.internal.replay;

import static io.github.flinkverify.datastream.internal.replay.KeyedJob.HOUR;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.MINUTE;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.START;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.launch;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.BoundedKeys;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.internal.verdict.Outcome;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Leaks that a test of a few records does not show by itself. */
class LeakTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          list | grows by 8.0 bytes per event, under the same keys, and never levels off
          oneEntryADay | under the same keys, and never levels off
          visitorsOfAPage | with fresh ids (visitorId)
          idsInJsonBytes | with fresh ids (id)
          timerThatEachEventRenews | Each event renews the time to live or timer of 1,800,000 ms
          weekLongTtlThatEachWriteRenews | Each event renews the time to live or timer of 7 days
          besideATimerThatSetsTheNext | under the same keys, and never levels off
          behindADeduplication | under the same keys, and never levels off
          behindACallToAService | under the same keys, and never levels off
          scripted | under the same keys, and never levels off
          listOfAnOrderThatNothingReleases | under the same keys, and never levels off
          eachCheckpoint | grows with each checkpoint
          eachRestore | grows with each restore
          """)
  void isAnError(String job, String evidence) {
    assertThat(launch(Jobs.class, job).error(Check.STATE_GROWTH).message()).contains(evidence);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keyedByAnId | with each new key, and nothing releases a key
          ordersThatTheTestLeavesOpen | Some records do release it
          dropsOnlyTheMinuteOfAnHourAgo | It levels off while a key's events come with no pause
          setInAField | The field "Remembering.seen" grows with the input
          """)
  void isAWarning(String job, String evidence) {
    assertThat(launch(Jobs.class, job).warning(Check.STATE_GROWTH).message()).contains(evidence);
  }

  @Test
  void aFindingShowsTheGrownInput() {
    assertThat(launch(Jobs.class, "visitorsOfAPage").error(Check.STATE_GROWTH).message())
        .contains(
            "The input went on with:\n  View[page=/home, visitorId=v-103, millis=1772445660000]");
  }

  @Test
  void boundedKeysExcuseNewKeys() {
    launch(Jobs.class, "keyedByAnIdDeclaredBounded").clean(Check.STATE_GROWTH);
  }

  @Test
  void aLongInputWithANewKeyForMostEventsIsAnErrorAtQuickDepthThoughItsTimersArePending() {
    assertThat(
            Launched.quick(Jobs.class, "longInputWithIdleTimers")
                .error(Check.STATE_GROWTH)
                .message())
        .contains("with a new key for most events");
  }

  @Test
  void aShortInputIsNotPassedAtQuickDepth() {
    assertThat(Launched.quick(Jobs.class, "list").passed().outcomes(Check.STATE_GROWTH))
        .extracting(Outcome::status)
        .containsOnly(Outcome.Status.NOT_RUN);
  }

  public record View(String page, String visitorId, long millis) {}

  static final List<View> VIEWS =
      List.of(
          new View("/home", "v-100", START),
          new View("/cart", "v-101", START + 15_000),
          new View("/home", "v-102", START + 30_000),
          new View("/home", "v-100", START + 45_000));

  static KeyedJob<View> byPage() {
    return new KeyedJob<>(VIEWS, View::page).timedBy(View::millis);
  }

  static class Jobs {
    static final AtomicInteger CALLS = new AtomicInteger();

    @PipelineTest
    void list() throws Exception {
      byPage().run((view, scope) -> scope.list().add(view.millis()));
    }

    @PipelineTest
    void oneEntryADay() throws Exception {
      new KeyedJob<>(
              List.of(
                  "north;02.03.2026 10:00:05",
                  "north;02.03.2026 10:00:25",
                  "south;02.03.2026 10:01:00"),
              line -> line.split(";")[0])
          .run((line, scope) -> scope.map().put(line.split("[; ]")[1], 1L));
    }

    @PipelineTest
    void visitorsOfAPage() throws Exception {
      byPage().run((view, scope) -> scope.map().put(view.visitorId(), 1L));
    }

    @PipelineTest
    void idsInJsonBytes() throws Exception {
      List<byte[]> messages =
          Stream.of("3f2504e0-4f89-41d3-9a0c-0305e82c3301", "9b2d7f52-1c3e-4a8b-b6d1-5e7f8a9c0d12")
              .map(id -> ("{\"id\":\"" + id + "\"}").getBytes(StandardCharsets.UTF_8))
              .toList();
      new KeyedJob<>(messages, message -> "all")
          .run((message, scope) ->
              scope
                  .map()
                  .put(
                      UUID.fromString(new String(message, StandardCharsets.UTF_8).split("\"")[3])
                          .toString(),
                      1L));
    }

    @PipelineTest
    void timerThatEachEventRenews() throws Exception {
      byPage()
          .onTimer(scope -> {
            scope.list().clear();
            scope.value().clear();
          })
          .run((view, scope) -> {
            scope.list().add(view.millis());
            scope.renewTimer(30 * MINUTE);
          });
    }

    @PipelineTest
    void weekLongTtlThatEachWriteRenews() throws Exception {
      byPage()
          .ttl(Duration.ofDays(7))
          .run((view, scope) -> {
            List<Long> all =
                Objects.requireNonNullElse(scope.listInValue().value(), new ArrayList<>());
            all.add(view.millis());
            scope.listInValue().update(all);
          });
    }

    @PipelineTest
    void besideATimerThatSetsTheNext() throws Exception {
      byPage()
          .onTimer(scope -> {
            if (scope.timers().currentWatermark() != Long.MAX_VALUE) {
              scope.timers().registerEventTimeTimer(scope.time() + MINUTE);
            }
          })
          .run((view, scope) -> {
            scope.list().add(view.millis());
            if (scope.count() == 1) {
              scope.timers().registerEventTimeTimer(scope.time() + MINUTE);
            }
          });
    }

    @PipelineTest
    void behindADeduplication() throws Exception {
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData("ord-17,north", "ord-18,south", "ord-17,north")
          .keyBy(line -> line.split(",")[0])
          .filter(new FirstInAnHour())
          .keyBy(line -> line.split(",")[1])
          .map(new Appending<>(), Types.STRING)
          .executeAndCollect(10);
    }

    @PipelineTest
    void behindACallToAService() throws Exception {
      CALLS.set(0);
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(VIEWS)
          .map(view -> {
            CALLS.incrementAndGet();
            return view;
          })
          .keyBy(View::page)
          .map(new Appending<>(), Types.STRING)
          .executeAndCollect(10);
    }

    @PipelineTest
    void scripted(Pipeline pipeline) {
      Input<View> views = pipeline.input(View.class);
      Output<String> seen =
          pipeline.output(
              views.stream()
                  .keyBy(View::page)
                  .map(new Appending<>(), Types.STRING)
                  .uid("appending"));
      views.send(VIEWS.get(0));
      views.send(VIEWS.get(1));
      assertThat(seen.take()).hasSize(2);
    }

    @PipelineTest
    void listOfAnOrderThatNothingReleases() throws Exception {
      new KeyedJob<>(List.of("ord-1 apple", "ord-1 pear", "ord-2 plum"), line -> line.split(" ")[0])
          .run((line, scope) -> scope.list().add(1L));
    }

    @PipelineTest
    void ordersThatTheTestLeavesOpen() throws Exception {
      new KeyedJob<>(List.of("ord-1 open", "ord-2 open", "ord-1 close"), line -> "all")
          .run((line, scope) -> {
            if (line.endsWith("open")) {
              scope.map().put(line.split(" ")[0], 1L);
            } else {
              scope.map().remove(line.split(" ")[0]);
            }
          });
    }

    @PipelineTest
    void dropsOnlyTheMinuteOfAnHourAgo() throws Exception {
      byPage()
          .run((view, scope) -> {
            scope.map().put("" + view.millis() / MINUTE, 1L);
            scope.map().remove("" + (view.millis() / MINUTE - 60));
          });
    }

    @PipelineTest
    void eachCheckpoint() throws Exception {
      store(new Storing(false));
    }

    @PipelineTest
    void eachRestore() throws Exception {
      store(new Storing(true));
    }

    @PipelineTest
    void keyedByAnId() throws Exception {
      new KeyedJob<>(VIEWS, View::visitorId).run((view, scope) -> scope.count());
    }

    @PipelineTest
    @BoundedKeys("keyed")
    void keyedByAnIdDeclaredBounded() throws Exception {
      keyedByAnId();
    }

    @PipelineTest
    void setInAField() throws Exception {
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(VIEWS)
          .filter(new Remembering())
          .executeAndCollect(10);
    }

    @PipelineTest
    void longInputWithIdleTimers() throws Exception {
      new KeyedJob<>(
              IntStream.range(0, 400).mapToObj(i -> Integer.toString(i < 300 ? i : 0, 36)).toList(),
              word -> word)
          .run((word, scope) -> {
            scope.count();
            scope
                .timers()
                .registerProcessingTimeTimer(scope.timers().currentProcessingTime() + HOUR);
          });
    }

    private static void store(Storing function) throws Exception {
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(3, 1, 2)
          .map(function)
          .uid("storing")
          .executeAndCollect(10);
    }
  }

  private static final class Appending<T> extends RichMapFunction<T, String> {
    @Override
    public String map(T event) throws Exception {
      getRuntimeContext()
          .getListState(new ListStateDescriptor<>("all", Types.STRING))
          .add(event.toString());
      return event.toString();
    }
  }

  private static final class FirstInAnHour extends RichFilterFunction<String> {
    @Override
    public boolean filter(String line) throws Exception {
      KeyedJob.Scope scope =
          new KeyedJob.Scope(getRuntimeContext(), Duration.ofHours(1), null, null, null);
      return scope.count() == 1;
    }
  }

  private static final class Remembering implements FilterFunction<View> {
    private final Set<String> seen = new HashSet<>();

    @Override
    public boolean filter(View view) {
      return seen.add(view.visitorId());
    }
  }

  /** It adds to its list at each checkpoint, or it keeps all that every instance had stored. */
  private static final class Storing
      implements MapFunction<Integer, Integer>, CheckpointedFunction {
    private final boolean union;
    private transient ListState<Integer> stored;

    Storing(boolean union) {
      this.union = union;
    }

    @Override
    public Integer map(Integer value) {
      return value;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      ListStateDescriptor<Integer> descriptor = new ListStateDescriptor<>("stored", Types.INT);
      stored =
          union
              ? context.getOperatorStateStore().getUnionListState(descriptor)
              : context.getOperatorStateStore().getListState(descriptor);
      if (!context.isRestored()) {
        stored.add(0);
      }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      if (!union) {
        stored.add(0);
      }
    }
  }
}
