package io.github.flinkverify.kafka.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.flinkverify.engine.Settings;
import io.github.flinkverify.engine.SetupException;
import io.github.flinkverify.kafka.source.Positions.Cursor;
import io.github.flinkverify.kafka.source.Positions.Partition;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.base.source.reader.SourceReaderBase;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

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
  private final Map<String, Method> recordGetters = new HashMap<>();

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
    // A proxy, because the interface's methods differ between Flink's versions.
    return (SourceReader<?, ?>)
        Proxy.newProxyInstance(
            reader.getClass().getClassLoader(),
            new Class<?>[] {SourceReader.class},
            (proxy, method, arguments) -> watcher.forward(reader, method, arguments));
  }

  private @Nullable Object forward(SourceReader<?, ?> reader, Method method, Object[] arguments)
      throws Throwable {
    if (method.getName().equals("addSplits")) {
      for (Object split : (List<?>) arguments[0]) {
        assign(split);
      }
    } else if (method.getName().equals("close")) {
      positions.close(cursors.values());
    }
    try {
      return method.invoke(reader, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private void assign(Object split) throws ReflectiveOperationException {
    Partition partition =
        new Partition((String) get(split, "getTopic"), (int) get(split, "getPartition"));
    // A negative offset is a marker, such as "earliest", which the consumer resolves later.
    long start = Math.max(0, (long) get(split, "getStartingOffset"));
    long stop =
        ((Optional<?>) get(split, "getStoppingOffset"))
            .map(Long.class::cast)
            .map(offset -> offset < 0 ? Long.MAX_VALUE - 1 : offset)
            .orElse(Long.MAX_VALUE);
    cursors.put(partition, positions.assign(partition, start, stop));
  }

  // Only the emitter sees a record beside its offset, and no API replaces it.
  @SuppressWarnings("unchecked")
  private void replaceEmitter(SourceReader<?, ?> reader) {
    try {
      Field field = SourceReaderBase.class.getDeclaredField("recordEmitter");
      field.setAccessible(true);
      var real = (RecordEmitter<Object, Object, Object>) field.get(reader);
      RecordEmitter<Object, Object, Object> watching =
          (record, output, state) -> {
            Partition partition =
                new Partition((String) part(record, "topic"), (int) part(record, "partition"));
            long offset = (long) part(record, "offset");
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
      field.set(reader, watching);
    } catch (ReflectiveOperationException e) {
      throw new SetupException("This version of the Kafka connector cannot be watched: " + e, e);
    }
  }

  private static boolean isDownstream(Exception failure) {
    return ExceptionUtils.findThrowable(
            failure, each -> each.getClass().getName().endsWith("InChainedOperatorException"))
        .isPresent();
  }

  private RecordFailure failure(Object record, Partition partition, long offset, Exception cause)
      throws ReflectiveOperationException {
    byte[] value = (byte[]) record.getClass().getMethod("value").invoke(record);
    return new RecordFailure(
        "The job failed at topic %s, partition %d, offset %d, on %s: %s"
            .formatted(
                partition.topic(),
                partition.index(),
                offset,
                value == null
                    ? "a tombstone (a record with a null value)"
                    : settings.sample('"' + new String(value, UTF_8) + '"'),
                ExceptionUtils.findThrowable(cause, each -> each.getCause() == null).orElse(cause)),
        cause);
  }

  private Object part(Object record, String name) throws ReflectiveOperationException {
    Method getter = recordGetters.get(name);
    if (getter == null) {
      getter = record.getClass().getMethod(name);
      getter.setAccessible(true);
      recordGetters.put(name, getter);
    }
    return getter.invoke(record);
  }

  private static Object get(Object split, String getter) throws ReflectiveOperationException {
    return split.getClass().getMethod(getter).invoke(split);
  }
}
