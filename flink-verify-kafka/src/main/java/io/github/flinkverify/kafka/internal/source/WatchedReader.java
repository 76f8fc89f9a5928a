package io.github.flinkverify.kafka.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.kafka.internal.source.Positions.Cursor;
import io.github.flinkverify.kafka.internal.source.Positions.Partition;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;

/**
 * Follows a KafkaSource's reader through its partitions. The connector's and Kafka's classes are
 * reached by reflection, because their version is the user's, and the SQL connector relocates them.
 */
public final class WatchedReader {

  // A test may make an operator fail on purpose, to watch the job restart.
  private static final int TRIES = 4;
  private static final String KAFKA_READER =
      "org.apache.flink.connector.kafka.source.reader.KafkaSourceReader";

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
    if (!reader.getClass().getName().equals(KAFKA_READER)) {
      return reader;
    }
    WatchedReader watcher = new WatchedReader(positions, settings);
    watcher.replaceEmitter(reader);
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
    Partition partition =
        new Partition(Reflect.call(split, "getTopic"), Reflect.call(split, "getPartition"));
    // A negative offset is a marker, such as "earliest", which the consumer resolves later.
    long start = Math.max(0, Reflect.<Long>call(split, "getStartingOffset"));
    long stop =
        Reflect.<Optional<Long>>call(split, "getStoppingOffset")
            .map(offset -> offset < 0 ? Long.MAX_VALUE - 1 : offset)
            .orElse(Long.MAX_VALUE);
    cursors.put(partition, positions.assign(partition, start, stop));
  }

  // Only the emitter sees a record beside its offset, and no API replaces it.
  private void replaceEmitter(SourceReader<?, ?> reader) {
    RecordEmitter<Object, Object, Object> real = Reflect.get(reader, "recordEmitter");
    RecordEmitter<Object, Object, Object> watching =
        (record, output, state) -> {
          Partition partition =
              new Partition(Reflect.get(record, "topic"), Reflect.get(record, "partition"));
          long offset = Reflect.get(record, "offset");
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
    Reflect.set(reader, "recordEmitter", watching);
  }

  private static boolean isDownstream(Exception failure) {
    return ExceptionUtils.findThrowable(
            failure, each -> each.getClass().getName().endsWith("InChainedOperatorException"))
        .isPresent();
  }

  private RecordFailure failure(Object record, Partition partition, long offset, Exception cause) {
    byte[] value = Reflect.find(record, "value");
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
