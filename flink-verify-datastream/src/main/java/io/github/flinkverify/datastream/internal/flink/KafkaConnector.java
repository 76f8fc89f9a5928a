package io.github.flinkverify.datastream.internal.flink;

import java.util.Properties;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.jspecify.annotations.Nullable;

/**
 * What the probes must know of Flink's Kafka connector, which is not on our classpath. It is here
 * because a job can use the connector without flink-verify-kafka.
 */
public final class KafkaConnector {

  private static final FlinkClass SOURCE =
      FlinkClass.optional("org.apache.flink.connector.kafka.source.KafkaSource");
  private static final FlinkClass SINK =
      FlinkClass.optional("org.apache.flink.connector.kafka.sink.KafkaSink");
  private static final FlinkField<Properties> CONSUMER = SOURCE.field("props");
  private static final FlinkField<Properties> PRODUCER = SINK.field("kafkaProducerConfig");

  private KafkaConnector() {}

  public static boolean isSource(Object source) {
    return SOURCE.isInstance(source);
  }

  public static boolean isSink(@Nullable Object sink) {
    return SINK.isInstance(sink);
  }

  /** What an operator's consumers or producers will be made with, or null if it has none. */
  public static @Nullable Properties clientProperties(StreamOperatorFactory<?> factory) {
    Object source = Graphs.source(factory);
    return SOURCE.isInstance(source) ? CONSUMER.get(source) : PRODUCER.ifIn(Graphs.sink(factory));
  }
}
