package io.github.flinkverify.kafka;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.kafka.internal.broker.Brokers;
import io.github.flinkverify.kafka.internal.broker.Client;
import io.github.flinkverify.spi.SetupException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline test's Kafka: declare it as a parameter of the test, or of its {@code @BeforeEach}. A
 * real broker starts in this JVM on first use, on loopback, and all tests share it. Each run of a
 * test gets new, empty topics, which are deleted when its jobs have ended.
 *
 * <p>On Windows that broker deletes no topic. It is replaced after a run that has used {@link
 * #topicNamed}, so ask for its address in each run.
 */
public final class Kafka {

  private static final String SERVERS = "bootstrap.servers";
  private static final int MAX_PARTITIONS = 256;

  private final Map<String, String> properties;
  private final Suffix suffix;
  private final boolean onWindows;
  private final Waiter waiter;
  private @Nullable Client client;
  private @Nullable String embedded;
  private boolean brokerChosen;
  private boolean namesRecur;

  /** What ends a run's names, and whether a later run in this JVM can have the same. */
  record Suffix(String text, boolean recurs) {}

  Kafka(Map<String, String> properties, Suffix suffix, boolean onWindows, Waiter waiter) {
    this.properties = new HashMap<>(properties);
    this.suffix = suffix;
    this.onWindows = onWindows;
    this.waiter = waiter;
  }

  /** Uses a broker of your own for this test, such as a container's. Call it before all else. */
  public void useBroker(String bootstrapServers) {
    if (brokerChosen) {
      throw new IllegalStateException(
          "Call useBroker() before bootstrapServers() and topic(): a broker is already in use.");
    }
    if (bootstrapServers.isBlank()) {
      throw new IllegalArgumentException("The broker's address is blank.");
    }
    properties.put(SERVERS, bootstrapServers);
  }

  /** The address to give the job's sources and sinks. */
  public String bootstrapServers() {
    if (!properties.containsKey(SERVERS)) {
      if (!properties.isEmpty()) {
        throw new SetupException(
            "flink-verify.kafka.%s is for an external broker, but flink-verify.kafka.%s names none."
                .formatted(properties.keySet().iterator().next(), SERVERS));
      }
      embedded = Brokers.shared().embedded();
      properties.put(SERVERS, embedded);
    }
    brokerChosen = true;
    return requireNonNull(properties.get(SERVERS));
  }

  /** As {@link #topic(String, int)}, with one partition. */
  public Topic topic(String prefix) {
    return topic(prefix, 1);
  }

  /** Creates a topic whose name starts with the prefix, and is {@link #unique} to this run. */
  public Topic topic(String prefix, int partitions) {
    return create(unique(prefix), partitions, suffix.recurs());
  }

  /**
   * Creates a topic with exactly this name, for a job that cannot be told another. It must not
   * exist, so tests that share a name cannot run at the same time.
   */
  public Topic topicNamed(String name, int partitions) {
    return create(name, partitions, true);
  }

  private Topic create(String name, int partitions, boolean nameRecurs) {
    if (partitions < 1 || partitions > MAX_PARTITIONS) {
      throw new IllegalArgumentException(
          "A topic has 1 to %d partitions, not %d.".formatted(MAX_PARTITIONS, partitions));
    }
    if (client == null) {
      bootstrapServers();
      client = Brokers.shared().connect(Map.copyOf(properties));
    }
    namesRecur |= nameRecurs;
    client.create(name, partitions);
    TopicLog log = new TopicLog(name, partitions, client);
    waiter.add(log);
    return new Topic(log, waiter);
  }

  /** A name that no other run has, for a consumer group or a transactional id prefix. */
  public String unique(String prefix) {
    return prefix + "-" + suffix.text();
  }

  void close() {
    // To delete a topic, a broker renames a folder whose files it has open. Windows refuses that,
    // and the broker stops. So the topics stay, and a name that is needed again needs a new broker.
    boolean topicsStay = onWindows && embedded != null;
    try {
      if (client != null) {
        client.close(!topicsStay);
      }
    } finally {
      if (embedded != null) {
        Brokers.shared().release(embedded, topicsStay && namesRecur);
      }
    }
  }
}
