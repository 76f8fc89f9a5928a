package io.github.flinkverify.kafka;

import io.github.flinkverify.kafka.internal.broker.Client;
import io.github.flinkverify.kafka.internal.broker.WireRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What a test knows of one topic: where its records end, and those that it has not taken. */
final class TopicLog {

  private final String name;
  private final Client client;
  private final long[] recordEnds;
  private final List<Message> untaken = new ArrayList<>();
  private boolean sentTo;
  private int turn;

  TopicLog(String name, int partitions, Client client) {
    this.name = name;
    this.client = client;
    recordEnds = new long[partitions];
  }

  String name() {
    return name;
  }

  int partitions() {
    return recordEnds.length;
  }

  boolean wasSentTo() {
    return sentTo;
  }

  void send(Stream<Message> messages) {
    Stream<WireRecord> records = messages.map(this::place);
    client.send(name, records.iterator()).forEach(this::extend);
    sentTo = true;
  }

  // Kafka's own choice for a record with no key is random, which would make tests flaky.
  private WireRecord place(Message message) {
    Integer chosen = message.wire().partition();
    if (chosen != null && (chosen < 0 || chosen >= partitions())) {
      throw new IllegalArgumentException(
          "%s has partitions 0 to %d, and no partition %d."
              .formatted(name, partitions() - 1, chosen));
    }
    boolean free = chosen == null && message.wire().key() == null;
    return (free ? message.to(Math.floorMod(turn++, partitions())) : message).wire();
  }

  /** The offset after the last record that is known of a partition. */
  long recordEnd(int partition) {
    return recordEnds[partition];
  }

  /** Learns of records that others wrote. False if an open transaction holds some back. */
  boolean refresh() {
    List<Long> ends = client.ends(name);
    for (int i = 0; i < recordEnds.length; i++) {
      // A transaction's marker takes an offset too, so only reading shows the last real record.
      if (ends.get(i) != recordEnds[i]) {
        return read();
      }
    }
    return true;
  }

  /** Reads what is committed. False if an open transaction holds some back. */
  boolean read() {
    return client.read(
        name,
        record -> {
          Message message = new Message(record);
          untaken.add(message);
          extend(message.partition(), message.offset() + 1);
        });
  }

  int untaken() {
    return untaken.size();
  }

  List<Message> take() {
    List<Message> taken =
        untaken.stream().sorted(Comparator.comparingInt(Message::partition)).toList();
    untaken.clear();
    return taken;
  }

  private void extend(int partition, long end) {
    recordEnds[partition] = Math.max(recordEnds[partition], end);
  }
}
