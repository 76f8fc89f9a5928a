package io.github.flinkverify.datastream.internal.flink;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.CompositeTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.java.typeutils.runtime.PojoSerializerSnapshot;
import org.apache.flink.util.LinkedOptionalMap;

/**
 * The fields of a stored type. Flink says only whether two types fit, and not where they differ.
 */
public final class StoredTypes {
  private static final FlinkField<Object> POJO =
      FlinkClass.of(PojoSerializerSnapshot.class).field("snapshotData");
  private static final FlinkField<LinkedOptionalMap<Object, TypeSerializerSnapshot<?>>> FIELDS =
      FlinkClass.named("org.apache.flink.api.java.typeutils.runtime.PojoSerializerSnapshotData")
          .field("fieldSerializerSnapshots");

  private StoredTypes() {}

  /**
   * Whether today's serializer can read a stored type. Before 1.19 it was for the stored one to
   * say.
   */
  @SuppressWarnings("deprecation")
  public static <T> TypeSerializerSchemaCompatibility<T> fit(
      TypeSerializerSnapshot<T> stored, TypeSerializer<T> today) {
    return FlinkVersion.isAtLeast("1.19")
        ? today.snapshotConfiguration().resolveSchemaCompatibility(stored)
        : stored.resolveSchemaCompatibility(today);
  }

  /** The kind of serializer of each field within a type, by the field's path. */
  public static Map<String, Class<?>> fields(TypeSerializerSnapshot<?> type) {
    Map<String, Class<?>> fields = new TreeMap<>();
    collect(type, "", fields);
    return fields;
  }

  private static void collect(
      TypeSerializerSnapshot<?> type, String path, Map<String, Class<?>> fields) {
    Object pojo = POJO.ifIn(type);
    if (pojo != null) {
      FIELDS
          .get(pojo)
          .forEach((name, field, inner) -> {
            fields.put(path + name, inner == null ? Void.class : inner.getClass());
            if (inner != null) {
              collect(inner, path + name + ".", fields);
            }
          });
    } else if (type instanceof CompositeTypeSerializerSnapshot<?, ?> composite) {
      Stream.of(composite.getNestedSerializerSnapshots())
          .forEach(inner -> collect(inner, path, fields));
    }
  }
}
