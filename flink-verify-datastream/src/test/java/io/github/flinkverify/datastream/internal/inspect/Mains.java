package io.github.flinkverify.datastream.internal.inspect;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;

/** Jobs as they are deployed. Their source fails whoever opens it. */
final class Mains {

  private Mains() {}

  public enum Channel {
    WEB,
    SHOP
  }

  public record Sale(String region, int amount, long at) {}

  public record Outlet(String region, Channel channel) {}

  static final class Tally {
    final int amount;

    Tally(int amount) {
      this.amount = amount;
    }
  }

  static class Endless<T> implements Source<T, SourceSplit, Void> {
    @Override
    public Boundedness getBoundedness() {
      return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<T, SourceSplit> createReader(SourceReaderContext context) {
      throw new AssertionError("opened");
    }

    @Override
    public SplitEnumerator<SourceSplit, Void> createEnumerator(
        SplitEnumeratorContext<SourceSplit> context) {
      throw new AssertionError("opened");
    }

    @Override
    public SplitEnumerator<SourceSplit, Void> restoreEnumerator(
        SplitEnumeratorContext<SourceSplit> context, Void state) {
      throw new AssertionError("opened");
    }

    @Override
    public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
      return null;
    }

    @Override
    public SimpleVersionedSerializer<Void> getEnumeratorCheckpointSerializer() {
      return null;
    }
  }

  static final class Ticking extends Endless<Sale> {
    void tick(ReaderOutput<Sale> output) {
      output.emitWatermark(new Watermark(1));
    }
  }

  static StreamExecutionEnvironment environment() {
    return StreamExecutionEnvironment.getExecutionEnvironment();
  }

  static WatermarkStrategy<Sale> inOrder() {
    return WatermarkStrategy.<Sale>forMonotonousTimestamps()
        .withTimestampAssigner((sale, any) -> sale.at());
  }

  static DataStream<Sale> sales(
      StreamExecutionEnvironment env, String uid, WatermarkStrategy<Sale> strategy) {
    return env.fromSource(new Endless<>(), strategy, uid, TypeInformation.of(Sale.class)).uid(uid);
  }

  static SingleOutputStreamOperator<Sale> perMinute(DataStream<Sale> sales) {
    return sales
        .keyBy(Sale::region)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .reduce((a, b) -> new Sale(a.region(), a.amount() + b.amount(), Math.max(a.at(), b.at())))
        .name("revenue");
  }

  static final class Careless {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      perMinute(sales(env, "sales", WatermarkStrategy.noWatermarks())).print();
      env.execute();
    }
  }

  static final class Sound {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      DataStream<Sale> sales = sales(env, "sales", inOrder());
      perMinute(sales).uid("revenue").print();
      sales.keyBy(Sale::region).map(Sale::amount).print();
      env.execute();
    }
  }

  static final class Parsing {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      perMinute(
              env.fromData("0")
                  .map(line -> new Sale("EU", 1, Long.parseLong(line)))
                  .assignTimestampsAndWatermarks(inOrder()))
          .uid("revenue")
          .print();
      env.execute();
    }
  }

  static final class OwnWatermarks {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      perMinute(
              env.fromSource(
                  new Ticking(),
                  WatermarkStrategy.noWatermarks(),
                  "ticks",
                  TypeInformation.of(Sale.class)))
          .uid("revenue")
          .print();
      env.execute();
    }
  }

  static final class SocketTimers {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      env.socketTextStream("localhost", Integer.parseInt(arguments[0]))
          .keyBy(line -> line)
          .process(
              new KeyedProcessFunction<String, String, String>() {
                @Override
                public void processElement(String line, Context context, Collector<String> out) {
                  context.timerService().registerEventTimeTimer(1);
                }
              })
          .name("timers")
          .print();
      env.executeAsync();
    }
  }

  static final class TwoInputs {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      perMinute(
              sales(env, "web", inOrder().withIdleness(Duration.ofMinutes(1)))
                  .union(sales(env, "shop", inOrder())))
          .uid("revenue")
          .print();
      env.execute();
    }
  }

  static final class Awkward {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      DataStream<Sale> sales =
          env.fromSource(new Endless<>(), inOrder(), arguments[0], TypeInformation.of(Sale.class));
      sales.map(sale -> new Tally(sale.amount())).name("tally").print();
      sales
          .map(sale -> Tuple2.of(sale.region(), 1))
          .returns(Types.TUPLE(Types.STRING, Types.INT))
          .print();
      env.execute();
    }
  }

  static final class EnumKey {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      sales(env, "sales", inOrder())
          .keyBy(sale -> new Outlet(sale.region(), Channel.WEB))
          .reduce((a, b) -> b)
          .uid("latest")
          .print();
      env.execute();
    }
  }

  static final class OwnEnvironment {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env =
          new StreamExecutionEnvironment(
              Configuration.fromMap(Map.of("execution.target", "local")));
      sales(env, "sales", inOrder()).print();
      env.execute();
    }
  }

  static final class Remote {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment.createRemoteEnvironment(
              arguments[0], Integer.parseInt(arguments[1]))
          .execute();
    }
  }

  /** Hands in a graph in the way that SQL's planner does. */
  static final class ReadyMade {
    public static void main(String[] arguments) throws Exception {
      StreamExecutionEnvironment env = environment();
      env.execute(
          env.generateStreamGraph(
              List.of(perMinute(sales(env, "sales", inOrder())).print().getTransformation())));
    }
  }
}
