package shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Sums each region's orders for every minute, from one topic into another. */
public final class RevenueJob {

  private RevenueJob() {}

  /** Takes the brokers' address, the topic of orders and the topic for revenue. */
  public static void main(String... args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(Duration.ofMinutes(1).toMillis());
    WatermarkStrategy<Order> watermarks =
        WatermarkStrategy.<Order>forBoundedOutOfOrderness(Duration.ofSeconds(5))
            .withIdleness(Duration.ofMinutes(1));

    env.fromSource(orders(args[0], args[1]), watermarks, "orders")
        .uid("orders")
        .keyBy(Order::region)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .reduce(Order::plus)
        .name("revenue")
        .uid("revenue")
        .map(Order::format)
        .sinkTo(revenue(args[0], args[2]))
        .uid("revenue-sink");
    env.executeAsync("revenue");
  }

  private static KafkaSource<Order> orders(String brokers, String topic) {
    return KafkaSource.<Order>builder()
        .setBootstrapServers(brokers)
        .setTopics(topic)
        .setValueOnlyDeserializer(new OrderSchema())
        .build();
  }

  private static KafkaSink<String> revenue(String brokers, String topic) {
    return KafkaSink.<String>builder()
        .setBootstrapServers(brokers)
        .setRecordSerializer(
            KafkaRecordSerializationSchema.builder()
                .setTopic(topic)
                .setValueSerializationSchema(new SimpleStringSchema())
                .build())
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix(topic)
        .setProperty("transaction.timeout.ms", "900000")
        .build();
  }

  /** Skips tombstones: Flink drops a record for which this returns null. */
  private static final class OrderSchema extends AbstractDeserializationSchema<Order> {
    @Override
    public Order deserialize(byte[] value) {
      return value == null ? null : Order.parse(new String(value, UTF_8));
    }
  }
}
