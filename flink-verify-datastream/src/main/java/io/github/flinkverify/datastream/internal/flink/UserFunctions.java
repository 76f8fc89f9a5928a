package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.jspecify.annotations.Nullable;

/**
 * Finds the user's functions in an operator. Each kind wraps them in its own way, and none hands
 * them all out.
 */
public final class UserFunctions {
  private static final List<Class<?>> HOLDERS =
      List.of(
          Function.class,
          StreamOperator.class,
          StreamOperatorFactory.class,
          StateDescriptor.class,
          Source.class,
          Sink.class);

  private UserFunctions() {}

  /**
   * The functions, sources, sinks and operators that are neither Flink's nor ours. Key selectors
   * come last.
   */
  public static List<Object> in(StreamOperatorFactory<?> factory) {
    List<Object> found = new ArrayList<>();
    visit(factory, found, Collections.newSetFromMap(new IdentityHashMap<>()));
    found.sort(Comparator.comparing(KeySelector.class::isInstance));
    return found;
  }

  /**
   * Where a lambda or a method reference was written and what it calls, or null for any other
   * object.
   */
  public static @Nullable SerializedLambda asLambda(Object function) {
    try {
      Method replacement = function.getClass().getDeclaredMethod("writeReplace");
      return function.getClass().isSynthetic()
              && replacement.trySetAccessible()
              && Reflect.<Object>invoke(replacement, function) instanceof SerializedLambda lambda
          ? lambda
          : null;
    } catch (NoSuchMethodException | LinkageError e) {
      return null;
    }
  }

  private static void visit(@Nullable Object part, List<Object> found, Set<Object> seen) {
    if (part == null || HOLDERS.stream().noneMatch(it -> it.isInstance(part)) || !seen.add(part)) {
      return;
    }
    Class<?> type = part.getClass();
    if (UserValues.isForeign(type)
        || type.getName().matches("io\\.github\\.flinkverify\\.(\\w+\\.)?internal\\..*")) {
      Reflect.fields(type).forEach(field -> visit(Reflect.read(field, part), found, seen));
    } else {
      found.add(part);
    }
  }
}
