package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.at;
import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.sumPerTenSeconds;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static io.github.flinkverify.datastream.checks.Streams.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.datastream.checks.Streams.Event;
import io.github.flinkverify.spi.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.RunnableWithException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Graphs and options that work only in a test. */
class ConfigurationTest {

  @ParameterizedTest
  @CsvSource({
    "commitsWithNoCheckpoints, table, the job takes none",
    "loadedJobThatTakesNoCheckpoints, table, the job takes none",
    "commitsAtLeastOnce, table, AT_LEAST_ONCE",
    "claimsExactlyOnce, , declares exactlyOnce",
    "windowWithNoWatermarks, sum, no watermarks",
    "watermarksThatAreNeverAskedFor, sum, no watermarks",
    "timersWithNoWatermarks, timers, no watermarks"
  })
  void whatWillNotWorkInProductionIsAWarning(String job, String operator, String cause) {
    Finding finding = Launched.quick(Jobs.class, job).warning(Check.CONFIGURATION);

    assertThat(finding.operator()).isEqualTo(operator);
    assertThat(finding.message()).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "commitsAtCheckpoints",
        "couldCommitAndPromisesLess",
        "loadedJobThatTakesCheckpoints",
        "atLeastOnceWithNoClaim",
        "windowBesideAnInputThatEnds",
        "scriptedWatermarks",
        "windowInBatchMode"
      })
  void aJobThatIsSetUpSoundlyPasses(String job) {
    Launched.quick(Jobs.class, job).clean(Check.CONFIGURATION);
  }

  @Test
  void theClustersOwnIntervalCanBeStated() {
    Launched.with(
            Map.of("depth", "quick", "flink.execution.checkpointing.interval", "100 ms"),
            Jobs.class,
            "commitsWithNoCheckpoints")
        .clean(Check.CONFIGURATION);
  }

  @Test
  void aConnectorWithStateNeedsAUidAndATestsOwnInputDoesNot() {
    assertThat(
            Launched.standard(Jobs.class, "connectorsWithNoUid").passed().findings(Check.UPGRADE))
        .extracting(Finding::operator)
        .containsExactlyInAnyOrder("Source: rows", "table: Writer");
  }

  static class Jobs {
    private static final String INTERVAL = "execution.checkpointing.interval";
    private static final String MODE = "execution.checkpointing.mode";
    private static final WatermarkStrategy<Event> STAMPS_ONLY =
        WatermarkStrategy.<Event>noWatermarks()
            .withTimestampAssigner((event, previous) -> event.millis());

    @PipelineTest
    void commitsWithNoCheckpoints() throws Exception {
      store(env());
    }

    @PipelineTest
    void couldCommitAndPromisesLess() throws Exception {
      StreamExecutionEnvironment env = env();
      env.fromData(steady(4, 2)).sinkTo(new AtLeastOnce()).uid("table");
      env.execute();
    }

    @PipelineTest
    void commitsAtCheckpoints() throws Exception {
      store(env(INTERVAL, "100 ms"));
    }

    @PipelineTest
    void commitsAtLeastOnce() throws Exception {
      store(env(INTERVAL, "100 ms", MODE, "AT_LEAST_ONCE"));
    }

    @PipelineTest
    void loadedJobThatTakesNoCheckpoints(Pipeline pipeline) throws Exception {
      script(pipeline, () -> store(env()));
    }

    @PipelineTest
    void loadedJobThatTakesCheckpoints(Pipeline pipeline) throws Exception {
      script(pipeline, () -> store(env(INTERVAL, "100 ms")));
    }

    @PipelineTest(exactlyOnce = true)
    void claimsExactlyOnce() throws Exception {
      atLeastOnceWithNoClaim();
    }

    @PipelineTest
    void atLeastOnceWithNoClaim() throws Exception {
      sums(env(INTERVAL, "100 ms", MODE, "AT_LEAST_ONCE"), within(0));
    }

    @PipelineTest
    void windowWithNoWatermarks() throws Exception {
      sums(env(), STAMPS_ONLY.withIdleness(Duration.ofMinutes(1)));
    }

    @PipelineTest
    void watermarksThatAreNeverAskedFor() throws Exception {
      sums(env("pipeline.auto-watermark-interval", "0"), within(0));
    }

    @PipelineTest
    void windowInBatchMode() throws Exception {
      sums(env("execution.runtime-mode", "BATCH"), STAMPS_ONLY);
    }

    @PipelineTest
    void windowBesideAnInputThatEnds() throws Exception {
      DataStream<Event> events = timed(steady(4, 2));
      assertEquals(
          6,
          total(
              sumPerTenSeconds(
                  events.union(
                      events
                          .getExecutionEnvironment()
                          .fromData(steady(2, 2))
                          .assignTimestampsAndWatermarks(STAMPS_ONLY)))));
    }

    @PipelineTest
    void timersWithNoWatermarks() throws Exception {
      assertEquals(
          4,
          total(
              env()
                  .fromData(steady(4, 2))
                  .keyBy(Event::key)
                  .process(
                      new KeyedProcessFunction<String, Event, Event>() {
                        @Override
                        public void processElement(
                            Event event, Context context, Collector<Event> out) {
                          context.timerService().registerEventTimeTimer(event.millis());
                        }

                        @Override
                        public void onTimer(
                            long time, OnTimerContext context, Collector<Event> out) {
                          out.collect(at(time));
                        }
                      })
                  .uid("timers")));
    }

    @PipelineTest
    void scriptedWatermarks(Pipeline pipeline) {
      Input<Event> events = pipeline.input(Event.class);
      Output<Event> sums = pipeline.output(sumPerTenSeconds(events.stream()));
      events.sendAt(Instant.ofEpochMilli(1), at(1));
      events.watermark(Instant.ofEpochSecond(10));
      assertEquals(1, sums.take().size());
    }

    @PipelineTest
    void connectorsWithNoUid() throws Exception {
      // Longer than the time limit, so that the job must end by its final checkpoint.
      StreamExecutionEnvironment env = env(INTERVAL, "10 min");
      DataStream<Event> events =
          env.fromSource(new ListSource(0, true, 4), within(0), "rows")
              .setParallelism(1)
              .union(env.fromData(steady(4, 2)));
      events.sinkTo(new Committing()).name("table");
      events.sinkTo(new DiscardingSink<>());
      env.execute();
    }

    private static void script(Pipeline pipeline, RunnableWithException main) throws Exception {
      pipeline.load(main::run);
      Input<Event> events = pipeline.replaceSource("events", Event.class);
      Output<Event> rows = pipeline.replaceSink("table", Event.class);
      events.send(at(1));
      assertEquals(List.of(at(1)), rows.take());
    }

    private static void store(StreamExecutionEnvironment env) throws Exception {
      env.fromData(steady(4, 2))
          .uid("events")
          .keyBy(Event::key)
          .sinkTo(new Committing())
          .uid("table");
      env.execute();
    }

    private static void sums(StreamExecutionEnvironment env, WatermarkStrategy<Event> strategy)
        throws Exception {
      assertEquals(
          4,
          total(
              sumPerTenSeconds(
                  env.fromData(steady(4, 2)).assignTimestampsAndWatermarks(strategy))));
    }
  }

  private static final class AtLeastOnce extends Committing {
    private enum DeliveryGuarantee {
      AT_LEAST_ONCE
    }

    private final DeliveryGuarantee guarantee = DeliveryGuarantee.AT_LEAST_ONCE;
  }

  /** It has the two phases of a transactional sink, and nothing to put in them. */
  private static class Committing extends DiscardingSink<Event>
      implements SupportsCommitter<String> {
    @Override
    public SinkWriter<Event> createWriter(WriterInitContext context) {
      return new CommittingSinkWriter<Event, String>() {
        @Override
        public void write(Event event, Context written) {}

        @Override
        public void flush(boolean end) {}

        @Override
        public Collection<String> prepareCommit() {
          return List.of();
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public Committer<String> createCommitter(CommitterInitContext context) {
      return new Committer<>() {
        @Override
        public void commit(Collection<CommitRequest<String>> requests) {}

        @Override
        public void close() {}
      };
    }

    @Override
    public SimpleVersionedSerializer<String> getCommittableSerializer() {
      return new SimpleVersionedSerializer<>() {
        @Override
        public int getVersion() {
          return 1;
        }

        @Override
        public byte[] serialize(String value) {
          return new byte[0];
        }

        @Override
        public String deserialize(int version, byte[] bytes) {
          return "";
        }
      };
    }
  }
}
