package io.github.flinkverify.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkverify.kafka.internal.broker.WireRecord;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable Kafka record, to send or as it was read. Text is UTF-8. */
public final class Message {

  private final WireRecord wire;

  Message(WireRecord wire) {
    this.wire = wire;
  }

  public static Message of(String value) {
    return of(value.getBytes(UTF_8));
  }

  public static Message of(byte[] value) {
    return new Message(new WireRecord(null, -1, null, null, value.clone(), List.of()));
  }

  /** A record with a null value, as compacted topics use to delete a key. */
  public static Message tombstone(String key) {
    return new Message(new WireRecord(null, -1, null, null, null, List.of())).withKey(key);
  }

  public Message withKey(String key) {
    return withKey(key.getBytes(UTF_8));
  }

  public Message withKey(byte[] key) {
    return with(wire.partition(), wire.timestamp(), key.clone(), wire.headers());
  }

  public Message withHeader(String name, String value) {
    return withHeader(name, value.getBytes(UTF_8));
  }

  public Message withHeader(String name, byte[] value) {
    Stream<WireRecord.Header> added = Stream.of(new WireRecord.Header(name, value.clone()));
    return with(
        wire.partition(),
        wire.timestamp(),
        wire.key(),
        Stream.concat(wire.headers().stream(), added).toList());
  }

  /** Sets the Kafka timestamp, which is otherwise the time of sending. */
  public Message at(Instant timestamp) {
    return with(wire.partition(), timestamp.toEpochMilli(), wire.key(), wire.headers());
  }

  /** Chooses the partition. Otherwise the key does, or, with no key, each takes its turn. */
  public Message to(int partition) {
    return with(partition, wire.timestamp(), wire.key(), wire.headers());
  }

  /** The value, or null for a tombstone. */
  public @Nullable String value() {
    return text(wire.value());
  }

  public byte @Nullable [] valueBytes() {
    return copy(wire.value());
  }

  public @Nullable String key() {
    return text(wire.key());
  }

  public byte @Nullable [] keyBytes() {
    return copy(wire.key());
  }

  /** The last header of that name, or null if there is none. */
  public @Nullable String header(String name) {
    return text(headerBytes(name));
  }

  /** As {@link #header}, in bytes. */
  public byte @Nullable [] headerBytes(String name) {
    byte[] last = null;
    for (WireRecord.Header header : wire.headers()) {
      if (header.name().equals(name)) {
        last = header.value();
      }
    }
    return copy(last);
  }

  /** The Kafka timestamp, or null if none is set. */
  public @Nullable Instant timestamp() {
    return wire.timestamp() == null ? null : Instant.ofEpochMilli(wire.timestamp());
  }

  /** The partition, or -1 if none is chosen. */
  public int partition() {
    return wire.partition() == null ? -1 : wire.partition();
  }

  /** The offset, or -1 for a message that was not read from a topic. */
  public long offset() {
    return wire.offset();
  }

  @Override
  public String toString() {
    return "Message[partition=%d, offset=%d, key=%s, value=%s]"
        .formatted(partition(), offset(), key(), value());
  }

  WireRecord wire() {
    return wire;
  }

  private Message with(
      @Nullable Integer partition,
      @Nullable Long timestamp,
      byte @Nullable [] key,
      List<WireRecord.Header> headers) {
    return new Message(new WireRecord(partition, -1, timestamp, key, wire.value(), headers));
  }

  private static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  private static byte @Nullable [] copy(byte @Nullable [] bytes) {
    return bytes == null ? null : bytes.clone();
  }
}
