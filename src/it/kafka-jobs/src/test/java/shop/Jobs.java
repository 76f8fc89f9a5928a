package shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkverify.kafka.Kafka;
import io.github.flinkverify.kafka.Topic;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The parts of jobs that read numbers from Kafka and write them back. */
final class Jobs {

  private Jobs() {}

  static KafkaSourceBuilder<Long> source(Kafka kafka, Topic topic) {
    return KafkaSource.<Long>builder()
        .setBootstrapServers(kafka.bootstrapServers())
        .setTopics(topic.name())
        .setGroupId(kafka.unique("numbers"))
        .setValueOnlyDeserializer(new Numbers());
  }

  static DataStream<Long> read(KafkaSourceBuilder<Long> source) {
    return read(source, WatermarkStrategy.noWatermarks());
  }

  static DataStream<Long> read(KafkaSourceBuilder<Long> source, WatermarkStrategy<Long> strategy) {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(600_000);
    return env.fromSource(source.build(), strategy, "numbers").uid("numbers");
  }

  static StreamExecutionEnvironment write(
      DataStream<Long> numbers, Kafka kafka, Topic topic, DeliveryGuarantee guarantee) {
    KafkaSink<String> sink =
        KafkaSink.<String>builder()
            .setBootstrapServers(kafka.bootstrapServers())
            .setRecordSerializer(
                KafkaRecordSerializationSchema.builder()
                    .setTopic(topic.name())
                    .setValueSerializationSchema(new SimpleStringSchema())
                    .build())
            .setDeliveryGuarantee(guarantee)
            .setTransactionalIdPrefix(topic.name())
            .build();
    numbers.map(String::valueOf).sinkTo(sink).uid("output");
    return numbers.getExecutionEnvironment();
  }

  private static final class Numbers extends AbstractDeserializationSchema<Long> {
    @Override
    public Long deserialize(byte[] value) {
      return Long.valueOf(new String(value, UTF_8));
    }
  }
}
