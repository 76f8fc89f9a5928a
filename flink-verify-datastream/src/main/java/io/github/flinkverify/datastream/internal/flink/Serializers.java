package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.runtime.kryo.KryoSerializer;
import org.jspecify.annotations.Nullable;

/** What a serializer is made of, which only its private fields tell. */
public final class Serializers {

  private Serializers() {}

  /** The classes within a type that fall back to Kryo. */
  public static Set<Class<?>> genericTypes(TypeSerializer<?> serializer) {
    Set<Class<?>> found = new LinkedHashSet<>();
    visit(serializer, found, Collections.newSetFromMap(new IdentityHashMap<>()));
    return found;
  }

  private static void visit(@Nullable Object part, Set<Class<?>> found, Set<Object> seen) {
    if (part instanceof KryoSerializer) {
      found.add(Reflect.get(part, "type"));
    } else if (part instanceof TypeSerializer<?>[] parts) {
      Stream.of(parts).forEach(each -> visit(each, found, seen));
    } else if (part instanceof TypeSerializer && seen.add(part)) {
      Reflect.fields(part.getClass())
          .forEach(field -> visit(Reflect.read(field, part), found, seen));
    }
  }
}
