package io.github.flinkverify.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.kafka.internal.source.Positions;
import java.net.ConnectException;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;

/** The broker and its topics with no job. The projects under src/it run jobs against them. */
class KafkaTest {

  private final List<Kafka> runs = new ArrayList<>();
  private final Kafka kafka = run(Map.of());

  private static final class NoJobs implements RunningJobs {
    @Override
    public boolean anyIsRunning() {
      return false;
    }

    @Override
    public void settle() {}

    @Override
    public Optional<Throwable> failure() {
      return Optional.empty();
    }
  }

  @AfterEach
  void endRuns() {
    runs.forEach(Kafka::close);
  }

  @Test
  void aMessageComesBackWholeFromItsPartition() {
    Topic topic = kafka.topic("orders", 3);
    Instant old = Instant.parse("2001-02-03T04:05:06Z");

    topic.send(
        Message.of("größe").withKey("k").withHeader("h", "1").at(old).to(2),
        Message.tombstone("gone").at(Instant.parse("2999-01-01T00:00:00Z")).to(0));

    List<Message> taken = topic.take();
    assertThat(taken).extracting(Message::value).containsExactly(null, "größe");
    assertThat(taken.get(1))
        .extracting(Message::key, Message::partition, Message::timestamp, each -> each.header("h"))
        .containsExactly("k", 2, old, "1");
    assertThat(topic.take()).isEmpty();
  }

  @Test
  void messagesWithNoKeyTakeThePartitionsInTurn() {
    Topic topic = kafka.topic("orders", 2);

    topic.send(Message.of("a"), Message.of("b"), Message.of("c"));

    assertThat(topic.takeValues()).containsExactly("a", "c", "b");
  }

  @Test
  void onlyCommittedRecordsAreTakenAndAnOpenTransactionIsNeverPassedOver() {
    Topic topic = kafka.topic("totals");
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            kafka.bootstrapServers(),
            "transactional.id",
            kafka.unique("sink"),
            "transaction.timeout.ms",
            3_600_000,
            "compression.type",
            "zstd");
    try (var sink = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      sink.initTransactions();
      sink.beginTransaction();
      sink.send(new ProducerRecord<>(topic.name(), "aborted"));
      sink.flush();
      sink.abortTransaction();
      sink.beginTransaction();
      sink.send(new ProducerRecord<>(topic.name(), "kept"));
      sink.flush();

      assertThatThrownBy(topic::take).hasMessageContaining("neither committed nor aborted");
      sink.commitTransaction();
    }

    assertThat(topic.takeValues()).containsExactly("kept");
  }

  @Test
  void aFixedNameIsEmptyAgainInTheNextRunAndIsNeverShared() {
    kafka.topicNamed("fixed", 1).send(0, "first");
    Kafka rival = run(Map.of());

    assertThatThrownBy(() -> rival.topicNamed("fixed", 1)).hasMessageContaining("exists already");
    end(kafka);
    Topic again = run(Map.of()).topicNamed("fixed", 2);
    again.send(1, "second");
    assertThat(again.takeValues()).containsExactly("second");
  }

  @Test
  void onWindowsTheBrokerDeletesNoTopicAndServesTheNextRun() {
    Kafka first = runOnWindows(newSuffix());
    String name = first.topic("orders").name();
    String address = first.bootstrapServers();

    end(first);

    assertThat(kafka.bootstrapServers()).isEqualTo(address);
    assertThatThrownBy(() -> kafka.topicNamed(name, 1)).hasMessageContaining("exists already");
  }

  @Test
  void onWindowsAFixedNameIsEmptyAgainOnANewBrokerAndTheOldOneOutlastsItsRuns() {
    Kafka first = runOnWindows(newSuffix());
    first.topicNamed("fixed-on-windows", 1).send(0, "first");
    Kafka beside = runOnWindows(newSuffix());
    Topic besides = beside.topic("orders");
    String old = beside.bootstrapServers();

    end(first);
    Topic again = runOnWindows(newSuffix()).topicNamed("fixed-on-windows", 2);
    besides.send(0, "still served");
    assertThat(besides.takeValues()).containsExactly("still served");
    end(beside);

    again.send(1, "second");
    assertThat(again.takeValues()).containsExactly("second");
    int port = Integer.parseInt(old.substring(old.indexOf(':') + 1));
    assertThatThrownBy(() -> new Socket("127.0.0.1", port).close())
        .isInstanceOf(ConnectException.class);
  }

  @Test
  void onWindowsTheTopicsOfABaselineAreEmptyAgainToo() {
    Kafka.Suffix stored = new Kafka.Suffix("stored", true);
    Kafka first = runOnWindows(stored);
    first.topic("orders").send(0, "first");

    end(first);

    assertThat(runOnWindows(stored).topic("orders").takeValues()).isEmpty();
  }

  @Test
  void aNamedBrokerKeepsTheTopicsThatTheTestDidNotCreate() {
    Topic theirs = kafka.topicNamed("theirs", 1);
    theirs.send(0, "precious");
    String address = kafka.bootstrapServers().replace("127.0.0.1", "PLAINTEXT://127.0.0.1");
    Kafka bySetting = run(Map.of("bootstrap.servers", address));
    Kafka byCall = run(Map.of());
    byCall.useBroker(address);

    assertThat(List.of(bySetting.bootstrapServers(), byCall.bootstrapServers()))
        .containsOnly(address);
    assertThatThrownBy(() -> byCall.topicNamed("theirs", 1)).hasMessageContaining(address);
    end(byCall);
    assertThat(theirs.takeValues()).containsExactly("precious");
  }

  @Test
  void theBrokerListensOnLoopbackOnly() throws Exception {
    ConfigResource node = new ConfigResource(ConfigResource.Type.BROKER, "1");
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()))) {
      String listeners =
          admin.describeConfigs(List.of(node)).all().get().get(node).get("listeners").value();

      assertThat(listeners.split(",")).hasSize(2).allMatch(each -> each.contains("://127.0.0.1:"));
    }
  }

  @Test
  void outputIsNotCalledEmptyWhenNoJobHasReadTheInput() {
    Topic output = kafka.topic("totals");
    kafka.topic("orders").send(0, "a");

    assertThatThrownBy(output::take).hasMessageContaining("none has read orders-");
  }

  @Test
  void aMistakeFailsAtItsOwnCall() {
    Topic topic = kafka.topic("orders", 2);

    assertThatThrownBy(() -> topic.send(2, "a")).hasMessageContaining("partitions 0 to 1");
    assertThatThrownBy(() -> topic.send(0, "x".repeat(2_000_000)))
        .hasMessageContaining("RecordTooLargeException");
    assertThatThrownBy(() -> topic.take(1)).hasMessageContaining("only 0 of 1 records");
    assertThatThrownBy(() -> kafka.topic("no spaces")).hasMessageContaining("no spaces");
    assertThatThrownBy(() -> kafka.topic("huge", 100_000)).hasMessageContaining("1 to 256");
    assertThatThrownBy(() -> kafka.useBroker("127.0.0.1:1")).hasMessageContaining("already");
    assertThatThrownBy(() -> run(Map.of("bootstrapServers", "x")).bootstrapServers())
        .hasMessageContaining("flink-verify.kafka.bootstrap.servers names none");
  }

  private void end(Kafka run) {
    runs.remove(run);
    run.close();
  }

  private static Kafka.Suffix newSuffix() {
    return new Kafka.Suffix(Long.toHexString(System.nanoTime()), false);
  }

  private Kafka run(Map<String, String> properties) {
    return run(properties, newSuffix(), OS.WINDOWS.isCurrentOs());
  }

  private Kafka runOnWindows(Kafka.Suffix suffix) {
    return run(Map.of(), suffix, true);
  }

  private Kafka run(Map<String, String> properties, Kafka.Suffix suffix, boolean onWindows) {
    Waiter waiter = new Waiter(new NoJobs(), new Positions(), Duration.ofSeconds(1));
    Kafka run = new Kafka(properties, suffix, onWindows, waiter);
    runs.add(run);
    return run;
  }
}
