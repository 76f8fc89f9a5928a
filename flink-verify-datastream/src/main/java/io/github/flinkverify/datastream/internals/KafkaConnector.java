package io.github.flinkverify.datastream.internals;

import io.github.flinkverify.engine.Reflect;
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

  /** Whether a sink that could commit has been told to promise less. */
  public static boolean promisesLess(Object sink) {
    Object guarantee = Reflect.find(sink, "deliveryGuarantee");
    return guarantee != null
        && !(guarantee instanceof Enum<?> named && named.name().equals("EXACTLY_ONCE"));
  }
}
