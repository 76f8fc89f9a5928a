package io.github.flinkverify.kafka.internal.broker.isolated;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.kafka.internal.broker.Client;
import io.github.flinkverify.kafka.internal.broker.WireRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Kafka's own admin client, producer and consumers. */
final class ApacheClient implements Client {

  private static final Duration CALL_LIMIT = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(5);
  // A commit's markers are written just after the commit has returned.
  private static final Duration COMMIT_LAG = Duration.ofMillis(500);

  private final Map<String, String> properties;
  private final Admin admin;
  private final Map<String, List<TopicPartition>> topics = new ConcurrentHashMap<>();
  private final Map<String, KafkaConsumer<byte[], byte[]>> consumers = new HashMap<>();
  private @Nullable KafkaProducer<byte[], byte[]> producer;

  ApacheClient(Map<String, String> properties) {
    this.properties = properties;
    admin = Admin.create(settings(Map.of("default.api.timeout.ms", (int) CALL_LIMIT.toMillis())));
  }

  @Override
  public void create(String topic, int partitions) {
    // Retention goes by the records' timestamps, and would delete a test's old events.
    NewTopic wanted =
        new NewTopic(topic, Optional.of(partitions), Optional.empty())
            .configs(Map.of("retention.ms", "-1"));
    Uuid id = await(admin.createTopics(List.of(wanted)).topicId(topic), "create " + topic);
    topics.put(
        topic, IntStream.range(0, partitions).mapToObj(i -> new TopicPartition(topic, i)).toList());
    // The controller answers before the broker knows. Until then it may serve an earlier namesake.
    long deadline = System.nanoTime() + CALL_LIMIT.toNanos();
    while (!isServed(topic, id)) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("Kafka created " + topic + ", but does not serve it.");
      }
    }
  }

  private boolean isServed(String topic, Uuid id) {
    try {
      var found = await(admin.describeTopics(List.of(topic)).allTopicNames(), "describe " + topic);
      return requireNonNull(found.get(topic)).topicId().equals(id) && !ends(topic).isEmpty();
    } catch (IllegalStateException e) {
      if (e.getCause() instanceof RetriableException) {
        return false;
      }
      throw e;
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback has each result.
  public Map<Integer, Long> send(String topic, Iterator<WireRecord> records) {
    KafkaProducer<byte[], byte[]> writer = producer();
    Map<Integer, Long> ends = new ConcurrentHashMap<>();
    AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    while (records.hasNext() && failure.get() == null) {
      WireRecord record = records.next();
      var sent =
          new ProducerRecord<>(
              topic, record.partition(), record.timestamp(), record.key(), record.value());
      record.headers().forEach(header -> sent.headers().add(header.name(), header.value()));
      writer.send(
          sent,
          (written, error) -> {
            if (error == null) {
              ends.merge(written.partition(), written.offset() + 1, Math::max);
            } else {
              failure.compareAndSet(null, error);
            }
          });
    }
    writer.flush();
    Exception error = failure.get();
    if (error != null) {
      throw refused("write to " + topic, error);
    }
    return ends;
  }

  @Override
  public List<Long> ends(String topic) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    partitions(topic).forEach(partition -> latest.put(partition, OffsetSpec.latest()));
    var found = await(admin.listOffsets(latest).all(), "find the end of " + topic);
    return partitions(topic).stream()
        .map(each -> requireNonNull(found.get(each)).offset())
        .toList();
  }

  @Override
  public boolean read(String topic, Consumer<WireRecord> into) {
    List<Long> ends = ends(topic);
    KafkaConsumer<byte[], byte[]> consumer = consumers.computeIfAbsent(topic, this::consumer);
    long lastProgress = System.nanoTime();
    while (partitions(topic).stream()
        .anyMatch(each -> consumer.position(each) < ends.get(each.partition()))) {
      if (System.nanoTime() - lastProgress > COMMIT_LAG.toNanos()) {
        return false;
      }
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        into.accept(toWire(record));
        lastProgress = System.nanoTime();
      }
    }
    return true;
  }

  @Override
  public void close(boolean deleteTopics) {
    try {
      consumers.values().forEach(each -> each.close(CloseOptions.timeout(Duration.ZERO)));
      if (producer != null) {
        producer.close(Duration.ZERO);
      }
      if (deleteTopics) {
        await(admin.deleteTopics(topics.keySet()).all(), "delete " + topics.keySet());
      }
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private List<TopicPartition> partitions(String topic) {
    return requireNonNull(topics.get(topic));
  }

  private synchronized KafkaProducer<byte[], byte[]> producer() {
    if (producer == null) {
      producer =
          new KafkaProducer<>(
              settings(Map.of("batch.size", 131_072, "max.block.ms", CALL_LIMIT.toMillis())),
              new ByteArraySerializer(),
              new ByteArraySerializer());
    }
    return producer;
  }

  private KafkaConsumer<byte[], byte[]> consumer(String topic) {
    var consumer =
        new KafkaConsumer<>(
            settings(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", 10)),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(partitions(topic));
    partitions(topic).forEach(partition -> consumer.seek(partition, 0));
    return consumer;
  }

  private Map<String, Object> settings(Map<String, ?> own) {
    Map<String, Object> all = new HashMap<>(own);
    all.put("retry.backoff.ms", 5);
    all.put("enable.metrics.push", false);
    all.put("metric.reporters", "");
    all.putAll(properties);
    // JMX is shared with the user's kafka-clients, which counts its default ids from 1 too.
    all.put("client.id", "flink-verify-" + UUID.randomUUID());
    return all;
  }

  private static WireRecord toWire(ConsumerRecord<byte[], byte[]> record) {
    List<WireRecord.Header> headers = new ArrayList<>();
    record.headers().forEach(each -> headers.add(new WireRecord.Header(each.key(), each.value())));
    return new WireRecord(
        record.partition(),
        record.offset(),
        record.timestamp() < 0 ? null : record.timestamp(),
        record.key(),
        record.value(),
        headers);
  }

  private <T> T await(Future<T> answer, String action) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw refused(action, requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw refused(action, e);
    }
  }

  private IllegalStateException refused(String action, Throwable cause) {
    String reason =
        cause instanceof TopicExistsException
            ? "it exists already, and a test never uses or deletes a topic that it did not create."
            : cause.toString();
    return new IllegalStateException(
        "Kafka at %s could not %s: %s"
            .formatted(properties.get("bootstrap.servers"), action, reason),
        cause);
  }
}
