package workload;

import io.github.flinkverify.kafka.internal.broker.Brokers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.core.execution.JobClient;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class KafkaIT extends OnCluster {

  private final String servers = Brokers.shared().embedded();
  private final String rides = "rides-" + UUID.randomUUID();
  private final String totals = "totals-" + UUID.randomUUID();

  @Test
  @Timeout(120)
  void everyTotalIsCommittedOnce() throws Exception {
    int events = Sizes.of("events");
    Map<String, Object> client = Map.of("bootstrap.servers", servers);
    try (Admin admin = Admin.create(client)) {
      admin
          .createTopics(
              List.of(new NewTopic(rides, 2, (short) 1), new NewTopic(totals, 1, (short) 1)))
          .all()
          .get();
    }
    try (var producer =
        new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
      for (Ride ride : Ride.first(events)) {
        producer.send(new ProducerRecord<>(rides, (int) ride.id() % 2, null, ride.line()));
      }
    }

    JobClient job = KafkaJob.between(servers, rides, totals).executeAsync();

    KafkaJob.assertTotals(events, committed(events));
    job.cancel().get();
  }

  private List<String> committed(int count) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            servers,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20);
    List<String> values = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition(totals, 0)));
      while (values.size() < count) {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> values.add(record.value()));
      }
    }
    return values;
  }
}
