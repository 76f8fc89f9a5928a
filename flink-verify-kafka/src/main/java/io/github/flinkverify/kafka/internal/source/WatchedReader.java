package io.github.flinkverify.kafka.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.kafka.internal.flink.KafkaReaders;
import io.github.flinkverify.kafka.internal.source.Positions.Cursor;
import io.github.flinkverify.kafka.internal.source.Positions.Partition;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.runtime.tasks.ExceptionInChainedOperatorException;
import org.apache.flink.util.ExceptionUtils;

/** Follows a KafkaSource's reader through its partitions. */
public final class WatchedReader {

  // A test may make an operator fail on purpose, to watch the job restart.
  private static final int TRIES = 4;

  private final Positions positions;
  private final Settings settings;
  private final Map<Partition, Cursor> cursors = new HashMap<>();

  private WatchedReader(Positions positions, Settings settings) {
    this.positions = positions;
    this.settings = settings;
  }

  /** A reader to use in the place of a Kafka one. Any other is returned as it is. */
  public static SourceReader<?, ?> watch(
      SourceReader<?, ?> reader, Positions positions, Settings settings) {
    if (!KafkaReaders.isReader(reader)) {
      return reader;
    }
    WatchedReader watcher = new WatchedReader(positions, settings);
    KafkaReaders.changeEmitter(reader, watcher::watching);
    Forwarding.Interceptor addSplits =
        (arguments, original) -> {
          ((List<?>) arguments[0]).forEach(watcher::assign);
          return original.call(arguments);
        };
    Forwarding.Interceptor close =
        (arguments, original) -> {
          positions.close(watcher.cursors.values());
          return original.call(arguments);
        };
    return Forwarding.wrap(
        SourceReader.class, reader, Map.of("addSplits", addSplits, "close", close));
  }

  private void assign(Object split) {
    KafkaReaders.Place first = KafkaReaders.startOf(split);
    Partition partition = new Partition(first.topic(), first.partition());
    // A negative offset is a marker, such as "earliest", which the consumer resolves later.
    long start = Math.max(0, first.offset());
    long stop =
        KafkaReaders.stopOf(split)
            .map(offset -> offset < 0 ? Long.MAX_VALUE - 1 : offset)
            .orElse(Long.MAX_VALUE);
    cursors.put(partition, positions.assign(partition, start, stop));
  }

  private RecordEmitter<Object, Object, Object> watching(
      RecordEmitter<Object, Object, Object> real) {
    return (record, output, state) -> {
      KafkaReaders.Place place = KafkaReaders.placeOf(record);
      Partition partition = new Partition(place.topic(), place.partition());
      long offset = place.offset();
      try {
        real.emitRecord(record, output, state);
      } catch (Exception e) {
        RecordFailure failure = failure(record, partition, offset, e);
        // With checkpoints on, Flink restarts for ever, and would meet this record each time.
        throw isDownstream(e) && positions.failedAt(partition, offset) < TRIES
            ? failure
            : new SuppressRestartsException(failure);
      }
      requireNonNull(cursors.get(partition)).passed(offset);
    };
  }

  private static boolean isDownstream(Exception failure) {
    return ExceptionUtils.findThrowable(failure, ExceptionInChainedOperatorException.class)
        .isPresent();
  }

  private RecordFailure failure(Object record, Partition partition, long offset, Exception cause) {
    byte[] value = KafkaReaders.valueOf(record);
    return new RecordFailure(
        "The job failed at topic %s, partition %d, offset %d, on %s: %s"
            .formatted(
                partition.topic(),
                partition.index(),
                offset,
                value == null
                    ? "a tombstone (a record with a null value)"
                    : settings.sample('"' + new String(value, UTF_8) + '"'),
                Words.rootCause(cause)),
        cause);
  }
}
