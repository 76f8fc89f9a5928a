package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.Properties;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.jspecify.annotations.Nullable;

/**
 * What the probes must know of Flink's Kafka connector, which is not on our classpath. It is here
 * because a job can use the connector without flink-verify-kafka.
 */
public final class KafkaConnector {

  private KafkaConnector() {}

  public static boolean isSource(Object source) {
    return Reflect.isA(source.getClass(), "KafkaSource");
  }

  public static boolean isSink(@Nullable Object sink) {
    return sink != null && Reflect.isA(sink.getClass(), "KafkaSink");
  }

  /** What an operator's consumers or producers will be made with, or null if it has none. */
  public static @Nullable Properties clientProperties(StreamOperatorFactory<?> factory) {
    Object source = Graphs.source(factory);
    if (source != null && isSource(source)) {
      return Reflect.find(source, "props");
    }
    Object sink = Graphs.sink(factory);
    return isSink(sink) ? Reflect.find(sink, "kafkaProducerConfig") : null;
  }

  /** Whether a sink that could commit has been told to promise less. */
  public static boolean promisesLess(Object sink) {
    Object guarantee = Reflect.find(sink, "deliveryGuarantee");
    return guarantee != null
        && !(guarantee instanceof Enum<?> named && named.name().equals("EXACTLY_ONCE"));
  }
}
