package workload;

import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A running total per station, from one topic to another, exactly once. */
final class KafkaJob {

  private KafkaJob() {}

  static StreamExecutionEnvironment between(String servers, String from, String to) {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(100);
    KafkaSource<String> source =
        KafkaSource.<String>builder()
            .setBootstrapServers(servers)
            .setTopics(from)
            .setGroupId(from)
            .setValueOnlyDeserializer(new SimpleStringSchema())
            .build();
    KafkaSink<String> sink =
        KafkaSink.<String>builder()
            .setBootstrapServers(servers)
            .setRecordSerializer(
                KafkaRecordSerializationSchema.builder()
                    .setTopic(to)
                    .setValueSerializationSchema(new SimpleStringSchema())
                    .build())
            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix(to)
            .build();
    DataStream<Ride> rides =
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "rides")
            .uid("rides")
            .map(Ride::parse);
    rides
        .keyBy(Ride::station)
        .reduce(Ride::plus)
        .uid("totals")
        .map(Ride::line)
        .sinkTo(sink)
        .uid("out");
    return env;
  }

  static void assertTotals(int events, List<String> output) {
    Map<String, Long> totals =
        output.stream().map(Ride::parse).collect(toMap(Ride::station, Ride::cents, Math::max));
    assertEquals(events, output.size());
    assertEquals(Ride.takings(events), totals.values().stream().mapToLong(cents -> cents).sum());
  }
}
