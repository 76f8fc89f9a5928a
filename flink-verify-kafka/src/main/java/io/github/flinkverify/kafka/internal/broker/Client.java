package io.github.flinkverify.kafka.internal.broker;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A test's connection to a broker. Every call returns when the broker has done the work. */
public interface Client {

  /** Creates a topic, which must not exist. */
  void create(String topic, int partitions);

  /** Writes records, and gives the offset after the last of them in each partition. */
  Map<Integer, Long> send(String topic, Iterator<WireRecord> records);

  /** The offset at the end of each partition, open transactions included. */
  List<Long> ends(String topic);

  /**
   * Reads the committed records that earlier calls have not.
   *
   * @return whether that was all, or false if an open transaction holds more back
   */
  boolean read(String topic, Consumer<WireRecord> into);

  /** Disconnects. If asked to, it first deletes the topics that it created, and no others. */
  void close(boolean deleteTopics);
}
