package io.github.flinkverify.kafka.internal.source;

import io.github.flinkverify.datastream.internal.flink.KafkaConnector;
import io.github.flinkverify.datastream.internal.probe.OperatorSupport;
import io.github.flinkverify.kafka.internal.broker.Brokers;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/**
 * Shortens the waits of a job's Kafka clients on the embedded broker, unless the job has set them.
 * They decide no result, and would take most of the time of each start and each crash.
 */
public final class ClientWaits implements OperatorSupport {

  // A consumer closes only when its last fetch has returned, and a transactional producer backs off
  // once as it starts.
  private static final Map<String, String> SHORT =
      Map.of("fetch.max.wait.ms", "10", "retry.backoff.ms", "5");

  @Override
  public void prepare(StreamGraph graph) {
    graph.getStreamNodes().stream()
        .map(StreamNode::getOperatorFactory)
        .filter(Objects::nonNull)
        .map(KafkaConnector::clientProperties)
        .filter(Objects::nonNull)
        .filter(client -> Brokers.isEmbedded(client.getProperty("bootstrap.servers")))
        .forEach(client -> SHORT.forEach(client::putIfAbsent));
  }
}
