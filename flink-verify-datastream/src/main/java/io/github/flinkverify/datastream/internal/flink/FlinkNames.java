package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.spi.SetupException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Makes sure, before any job starts, that this Flink has every name that the adapter declares. */
public final class FlinkNames {

  private static boolean resolved;

  private FlinkNames() {}

  /** The classes of this package that declare names, one a line. */
  static List<Class<?>> declaring() {
    return List.of(
        CheckpointTiming.class,
        Clusters.class,
        Counters.class,
        Sequences.class,
        SourceFunctions.class,
        TaskFailures.class,
        Contexts.class,
        Graphs.class,
        JobClassLoaders.class,
        KafkaConnector.class,
        Operators.class,
        RocksDbOptions.class,
        Serializers.class,
        States.class,
        Tasks.class);
  }

  /**
   * Resolves this module's names, once.
   *
   * @throws SetupException that lists all that are missing
   */
  public static synchronized void resolve() {
    if (!resolved) {
      resolve(declaring());
      resolved = true;
    }
  }

  /**
   * Resolves the names among the constants of some classes.
   *
   * @throws SetupException that lists all that are missing
   */
  public static void resolve(List<Class<?>> declaring) {
    Set<String> problems = new LinkedHashSet<>();
    for (Class<?> type : declaring) {
      for (Field constant : constantsOf(type)) {
        try {
          requireNonNull(Reflect.<FlinkName>read(constant, null)).resolve();
        } catch (SetupException e) {
          problems.add(e.getMessage());
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new SetupException(String.join("\n", problems));
    }
  }

  static List<Field> constantsOf(Class<?> type) {
    List<Field> constants = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers())
          && FlinkName.class.isAssignableFrom(field.getType())) {
        field.setAccessible(true);
        constants.add(field);
      }
    }
    return constants;
  }
}
