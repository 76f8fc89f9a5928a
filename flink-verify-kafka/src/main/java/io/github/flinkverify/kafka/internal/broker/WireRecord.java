package io.github.flinkverify.kafka.internal.broker;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Kafka record in types that both class loaders share. */
@SuppressWarnings("ArrayRecordComponent") // Only carried across, and never compared.
public record WireRecord(
    @Nullable Integer partition,
    long offset,
    @Nullable Long timestamp,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers) {

  /** One of a record's headers. */
  public record Header(String name, byte @Nullable [] value) {}
}
