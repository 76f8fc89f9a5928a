package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.spi.SetupException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;

/** Makes sure, before any job starts, that this Flink has every name that the adapter declares. */
public final class FlinkNames {

  private static boolean resolved;

  private FlinkNames() {}

  /** The adapter of a further module. It is found through {@link ServiceLoader}. */
  public interface Extension {
    /** Its classes that declare names. */
    List<Class<?>> declaring();
  }

  /** The classes of this package that declare names. */
  static List<Class<?>> declaring() {
    return List.of(
        AsyncRequests.class,
        AsyncStates.class,
        CheckpointTiming.class,
        Clusters.class,
        Contexts.class,
        Counters.class,
        ForStTables.class,
        Graphs.class,
        IdleTimeouts.class,
        JobClassLoaders.class,
        JobOptions.class,
        KafkaConnector.class,
        OperatorKinds.class,
        Operators.class,
        RocksDbOptions.class,
        Sequences.class,
        Serializers.class,
        SourceFunctions.class,
        StoredTypes.class,
        SqlRows.class,
        TtlClocks.class,
        States.class,
        Subtask.class,
        TaskFailures.class,
        Tasks.class);
  }

  /**
   * Resolves the names of every module, once.
   *
   * @throws SetupException that lists all that are missing
   */
  public static synchronized void resolve() {
    if (!resolved) {
      List<Class<?>> all = new ArrayList<>(declaring());
      ServiceLoader.load(Extension.class, Extension.class.getClassLoader())
          .forEach(module -> all.addAll(module.declaring()));
      resolve(all);
      resolved = true;
    }
  }

  /**
   * Resolves the names among the constants of some classes.
   *
   * @throws SetupException that lists all that are missing
   */
  static void resolve(List<Class<?>> declaring) {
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
