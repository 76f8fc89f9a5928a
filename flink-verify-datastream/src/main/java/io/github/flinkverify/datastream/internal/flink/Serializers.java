package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.runtime.PojoSerializer;
import org.apache.flink.api.java.typeutils.runtime.kryo.KryoSerializer;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** What a serializer is made of, which only its private fields tell. */
public final class Serializers {

  private static final FlinkField<Class<?>> KRYO_TYPE =
      FlinkClass.of(KryoSerializer.class).field("type");
  private static final FlinkField<Class<?>> POJO_TYPE =
      FlinkClass.of(PojoSerializer.class).field("clazz");
  private static final FlinkClass KRYO_FAILURE =
      FlinkClass.named("com.esotericsoftware.kryo.KryoException");
  private static final Set<Class<?>> VALUE_CLASSES =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class);

  private Serializers() {}

  /**
   * The serializer that a job gives a type. Its options have had a class of their own since 1.19.
   */
  @SuppressWarnings("deprecation")
  public static <T> TypeSerializer<T> of(TypeInformation<T> type, ExecutionConfig config) {
    return FlinkVersion.isAtLeast("1.19")
        ? type.createSerializer(config.getSerializerConfig())
        : type.createSerializer(config);
  }

  /** A value as it comes back from being written. */
  public static <T> T roundTrip(TypeSerializer<T> serializer, T value) throws IOException {
    return InstantiationUtil.deserializeFromByteArray(
        serializer, InstantiationUtil.serializeToByteArray(serializer, value));
  }

  /** Whether no value of a type can be changed. Flink says so of no record class. */
  public static boolean isImmutable(TypeSerializer<?> serializer) {
    Class<?> type = classOf(serializer);
    return type == null ? serializer.isImmutableType() : isImmutable(type, new HashSet<>());
  }

  /** Some value of a type, with its fields filled in. Flink makes none of a record class. */
  public static @Nullable Object anyValue(TypeSerializer<?> serializer)
      throws ReflectiveOperationException {
    Class<?> type = classOf(serializer);
    return type != null && type.isRecord()
        ? anyValue(type, new HashSet<>())
        : serializer.createInstance();
  }

  private static @Nullable Object anyValue(Class<?> type, Set<Class<?>> within)
      throws ReflectiveOperationException {
    if (type.isRecord() && within.add(type)) {
      List<Field> fields = List.copyOf(Reflect.fields(type));
      @Nullable Object[] values = new Object[fields.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = anyValue(fields.get(i).getType(), new HashSet<>(within));
      }
      return ObjectCopies.object(type, fields, values);
    }
    if (type.isEnum()) {
      return Stream.of(type.getEnumConstants()).findFirst().orElse(null);
    }
    if (type.isArray()) {
      return Array.newInstance(type.getComponentType(), 0);
    }
    return type == String.class ? "a" : Array.get(Array.newInstance(type, 1), 0);
  }

  private static @Nullable Class<?> classOf(TypeSerializer<?> serializer) {
    return POJO_TYPE.isIn(serializer) ? POJO_TYPE.get(serializer) : KRYO_TYPE.ifIn(serializer);
  }

  private static boolean isImmutable(Class<?> type, Set<Class<?>> seen) {
    if (type.isRecord()) {
      return !seen.add(type)
          || Stream.of(type.getRecordComponents())
              .allMatch(part -> isImmutable(part.getType(), seen));
    }
    return type.isPrimitive()
        || type.isEnum()
        || VALUE_CLASSES.contains(type)
        || (!type.isArray() && type.getPackageName().equals("java.time"));
  }

  /** Whether Kryo is among the causes of a job's failure. */
  public static boolean isKryoFailure(Throwable failure, ClassLoader loader) {
    return ExceptionUtils.findSerializedThrowable(
            failure, KRYO_FAILURE.type().asSubclass(Throwable.class), loader)
        .isPresent();
  }

  /** The classes within a type that fall back to Kryo. */
  public static Set<Class<?>> genericTypes(TypeSerializer<?> serializer) {
    Set<Class<?>> found = new LinkedHashSet<>();
    visit(serializer, found, Collections.newSetFromMap(new IdentityHashMap<>()));
    return found;
  }

  private static void visit(@Nullable Object part, Set<Class<?>> found, Set<Object> seen) {
    if (part instanceof KryoSerializer) {
      found.add(KRYO_TYPE.get(part));
    } else if (part instanceof TypeSerializer<?>[] parts) {
      Stream.of(parts).forEach(each -> visit(each, found, seen));
    } else if (part instanceof TypeSerializer && seen.add(part)) {
      Reflect.fields(part.getClass())
          .forEach(field -> visit(Reflect.read(field, part), found, seen));
    }
  }
}
