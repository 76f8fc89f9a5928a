package io.github.flinkverify.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.observation.Forecast;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Forecasts from five events, against what a plain MiniCluster holds after a million. */
class ForecastTest {
  private static final long START = 1_772_359_200_000L;
  private static final long EVENTS = 1_000_000;
  private static final long USERS = 20_000;
  private static final String[] FACTS = {"rate", "1000/s", "keys", "20,000"};
  private static final Semaphore ALL_SENT = new Semaphore(0);
  private static Shape shape;

  public record Order(String orderId, String userId, long amount, long time) {
    static Order of(long number, long users, long millisApart) {
      return new Order(
          "ord-" + (10_000_000 + number),
          "user-" + (100_000 + number % users),
          100,
          START + number * millisApart);
    }
  }

  public record Posting(String ledger, long seq, long time) {}

  enum Shape {
    /** It never levels off. */
    SEEN_FOR_EVER(orders -> orders.keyBy(Order::orderId).process(new Hold(0))),
    /** State and timers for each event of the last five minutes. */
    HELD_BY_A_TIMER(orders -> orders.keyBy(Order::orderId).process(new Hold(300_000))),
    /** Every event of a window, under each of the keys. The millionth is the last of its window. */
    WINDOW_CONTENTS(orders ->
        orders
            .keyBy(Order::userId)
            .window(
                TumblingEventTimeWindows.of(
                    Duration.ofSeconds(500), Duration.ofMillis(START % 500_000)))
            .process(new Count())),
    /** Five aggregates for each key, at any rate. */
    SLIDING_AGGREGATES(orders ->
        orders
            .keyBy(Order::userId)
            .window(SlidingEventTimeWindows.of(Duration.ofSeconds(1_000), Duration.ofSeconds(200)))
            .reduce((first, next) -> next));

    private final Function<DataStream<Order>, SingleOutputStreamOperator<Order>> step;

    Shape(Function<DataStream<Order>, SingleOutputStreamOperator<Order>> step) {
      this.step = step;
    }

    DataStream<Order> on(DataStream<Order> orders) {
      return step.apply(
              orders.assignTimestampsAndWatermarks(
                  WatermarkStrategy.<Order>forMonotonousTimestamps()
                      .withTimestampAssigner((order, ignored) -> order.time())))
          .uid("step");
    }
  }

  @Tag("exhaustive")
  @ParameterizedTest
  @EnumSource(Shape.class)
  void theForecastIsWithinAFifthOfARealCheckpoint(Shape job, @TempDir Path folder)
      throws Exception {
    double forecast =
        launch(job, FACTS).verdict().jobs().get(0).evidence().stream()
            .filter(Forecast.class::isInstance)
            .mapToDouble(it -> ((Forecast) it).bytesAfter(EVENTS))
            .sum();

    long real = checkpointBytes(job, folder);
    assertThat(forecast).isBetween(0.8 * real, 1.2 * real);
  }

  @Test
  void aRateMakesKeysThatAreNeverReleasedAnError() {
    launch(Shape.SEEN_FOR_EVER).warning(Check.STATE_GROWTH);

    assertThat(launch(Shape.SEEN_FOR_EVER, "rate", "5000/s").error(Check.STATE_GROWTH).message())
        .containsPattern(
            "^At 5,000 events/s, \"held\" grows by [\\d.]+ GB a day and never levels off");
  }

  @Test
  void stateThatLevelsOffGetsItsSizeAndFailsOnlyAboveItsBudget() {
    assertThat(
            launch(Shape.HELD_BY_A_TIMER, "rate", "1000/s", "stateBudget", "1 GB")
                .clean(Check.STATE_GROWTH)
                .verdict()
                .notices())
        .anyMatch(it -> it.contains("levels off comes to") && it.contains("timers"));

    assertThat(
            launch(Shape.HELD_BY_A_TIMER, "rate", "100000/s", "stateBudget", "1 GB")
                .error(Check.STATE_GROWTH)
                .message())
        .contains("and its budget is 1 GB");
    assertThat(
            launch(
                    Shape.HELD_BY_A_TIMER,
                    "source.orders.rate",
                    "1000/s",
                    "source.orders.stateBudget",
                    "1 MB")
                .error(Check.STATE_GROWTH)
                .message())
        .contains("feeds comes to");
  }

  @Test
  void aNumberOfKeysSettlesStateThatIsKeptForEachUser() {
    Map<String, String> standard = Map.of("depth", "standard");

    InProduction.launch(standard, Jobs.class, "perUser", "rate", "1000/s")
        .error(Check.STATE_GROWTH);
    InProduction.launch(
            standard,
            Jobs.class,
            "perUser",
            "rate",
            "1000/s",
            "keys",
            "1000",
            "stateBudget",
            "1 MB")
        .clean(Check.STATE_GROWTH);
    assertThat(
            InProduction.launch(
                    standard,
                    Jobs.class,
                    "perUser",
                    "rate",
                    "1000/s",
                    "keys",
                    "1,000,000",
                    "stateBudget",
                    "1 MB")
                .error(Check.STATE_GROWTH)
                .message())
        .startsWith("At 1,000 events/s over 1,000,000 keys");
  }

  @Test
  void aJobThatInsistsOnItsSequenceStillGetsAForecast() {
    assertThat(
            InProduction.launch(
                    Map.of("depth", "standard", "parallelism", "1"),
                    Jobs.class,
                    "inSequence",
                    "rate",
                    "1000/s",
                    "keys",
                    "1,000,000",
                    "stateBudget",
                    "1 MB")
                .error(Check.STATE_GROWTH)
                .message())
        .contains("and its budget is 1 MB");
  }

  @Test
  void quickDepthSaysThatItLeftTheBudgetOut() {
    shape = Shape.WINDOW_CONTENTS;

    assertThat(
            InProduction.launch(
                    Map.of("depth", "quick"),
                    Jobs.class,
                    "small",
                    "rate",
                    "1000/s",
                    "stateBudget",
                    "1 kB")
                .outcomes(Check.STATE_GROWTH))
        .extracting(Outcome::reason)
        .contains("quick depth forecasts no sizes");
  }

  private static Launched launch(Shape job, String... facts) {
    shape = job;
    return InProduction.launch(Map.of("depth", "standard"), Jobs.class, "small", facts);
  }

  private static long checkpointBytes(Shape job, Path folder) throws Exception {
    Configuration options =
        Configuration.fromMap(
            Map.of(
                "rest.bind-port",
                "0",
                "rest.bind-address",
                "127.0.0.1",
                "execution.checkpointing.dir",
                folder.toUri().toString()));
    try (MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(options)
                .setNumSlotsPerTaskManager(1)
                .build())) {
      cluster.start();
      StreamExecutionEnvironment env = new TestStreamEnvironment(cluster, 1);
      env.enableCheckpointing(Duration.ofDays(1).toMillis());
      // The source goes on in silence, since its end would fire every timer.
      job.on(
              env.fromSequence(0, Long.MAX_VALUE)
                  .filter(number -> {
                    if (number == EVENTS) {
                      ALL_SENT.release();
                    }
                    return number < EVENTS;
                  })
                  .map(number -> Order.of(number, USERS, 1)))
          .sinkTo(new DiscardingSink<>());
      JobID id = env.executeAsync().getJobID();
      assertThat(ALL_SENT.tryAcquire(5, TimeUnit.MINUTES)).isTrue();
      Path checkpoint = Path.of(URI.create(cluster.triggerCheckpoint(id).get()));
      try (Stream<Path> files = Files.list(checkpoint)) {
        return files.mapToLong(file -> file.toFile().length()).sum();
      }
    }
  }

  static class Jobs {
    @PipelineTest
    void small() throws Exception {
      assertThat(shape.on(five()).executeAndCollect(100)).isNotEmpty();
    }

    @PipelineTest
    void perUser() throws Exception {
      assertThat(
              five()
                  .keyBy(Order::userId)
                  .reduce((first, next) -> next)
                  .uid("latest")
                  .executeAndCollect(100))
          .hasSize(5);
    }

    @PipelineTest
    void inSequence() throws Exception {
      StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(
              LongStream.range(1, 6)
                  .mapToObj(seq -> new Posting("cash", seq, START + seq * 3_600_000))
                  .toList())
          .keyBy(Posting::ledger)
          .reduce((last, next) -> {
            if (next.seq() != last.seq() + 1) {
              throw new IllegalStateException("a gap");
            }
            return next;
          })
          .executeAndCollect(5);
    }

    private static DataStream<Order> five() {
      return StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(LongStream.range(0, 5).mapToObj(number -> Order.of(number, 2, 10_000)).toList())
          .name("orders");
    }
  }

  /** Passes each key's first order on, and keeps it for a time, or with none for ever. */
  static final class Hold extends KeyedProcessFunction<String, Order, Order> {
    private final long millis;
    private transient ValueState<Order> held;

    Hold(long millis) {
      this.millis = millis;
    }

    @Override
    public void open(OpenContext context) {
      held = getRuntimeContext().getState(new ValueStateDescriptor<>("held", Order.class));
    }

    @Override
    public void processElement(Order order, Context context, Collector<Order> out)
        throws Exception {
      if (held.value() == null) {
        held.update(order);
        out.collect(order);
        if (millis > 0) {
          context.timerService().registerEventTimeTimer(order.time() + millis);
        }
      }
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Order> out) {
      held.clear();
    }
  }

  static final class Count extends ProcessWindowFunction<Order, Order, String, TimeWindow> {
    @Override
    public void process(
        String user, Context context, Iterable<Order> orders, Collector<Order> out) {
      out.collect(
          new Order(
              "",
              user,
              StreamSupport.stream(orders.spliterator(), false).count(),
              context.window().getEnd()));
    }
  }
}
