package io.github.flinkverify.kafka.internal.flink;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkField;
import io.github.flinkverify.datastream.internal.flink.FlinkMethod;
import io.github.flinkverify.datastream.internal.flink.FlinkNames;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.jspecify.annotations.Nullable;

/** The reader of Flink's Kafka connector, whose version is the user's, and what it reads. */
public final class KafkaReaders implements FlinkNames.Extension {

  private static final FlinkClass READER = connector("reader.KafkaSourceReader");
  private static final FlinkField<Object> EMITTER = READER.field("recordEmitter");
  private static final FlinkClass SPLIT = connector("split.KafkaPartitionSplit");
  private static final FlinkMethod<String> TOPIC = SPLIT.method("getTopic", 0);
  private static final FlinkMethod<Integer> PARTITION = SPLIT.method("getPartition", 0);
  private static final FlinkMethod<Long> START = SPLIT.method("getStartingOffset", 0);
  private static final FlinkMethod<Optional<Long>> STOP = SPLIT.method("getStoppingOffset", 0);

  // The SQL connector has its own copy of Kafka's client.
  private static final FlinkClass RECORD =
      FlinkClass.optional("org.apache.kafka.clients.consumer.ConsumerRecord")
          .or(
              FlinkClass.optional(
                  "org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerRecord"));
  private static final FlinkField<String> RECORD_TOPIC = RECORD.field("topic");
  private static final FlinkField<Integer> RECORD_PARTITION = RECORD.field("partition");
  private static final FlinkField<Long> RECORD_OFFSET = RECORD.field("offset");
  private static final FlinkField<byte[]> RECORD_VALUE = RECORD.field("value");

  /** A place in a partition. A negative offset is a marker, such as "earliest". */
  public record Place(String topic, int partition, long offset) {}

  @Override
  public List<Class<?>> declaring() {
    return List.of(KafkaReaders.class);
  }

  public static boolean isReader(Object reader) {
    return READER.isInstance(reader);
  }

  /**
   * Replaces a reader's emitter. Only that sees a record beside its offset, and no API replaces it.
   */
  @SuppressWarnings("unchecked")
  public static void changeEmitter(
      Object reader, UnaryOperator<RecordEmitter<Object, Object, Object>> change) {
    EMITTER.set(reader, change.apply((RecordEmitter<Object, Object, Object>) EMITTER.get(reader)));
  }

  public static Place startOf(Object split) {
    return new Place(TOPIC.call(split), PARTITION.call(split), START.call(split));
  }

  public static Optional<Long> stopOf(Object split) {
    return STOP.call(split);
  }

  public static Place placeOf(Object record) {
    return new Place(
        RECORD_TOPIC.get(record), RECORD_PARTITION.get(record), RECORD_OFFSET.get(record));
  }

  public static byte @Nullable [] valueOf(Object record) {
    return RECORD_VALUE.getNullable(record);
  }

  private static FlinkClass connector(String name) {
    return FlinkClass.flink("connector.kafka.source." + name)
        .inLibraryOf("org.apache.flink.connector.kafka.source.KafkaSource");
  }
}
