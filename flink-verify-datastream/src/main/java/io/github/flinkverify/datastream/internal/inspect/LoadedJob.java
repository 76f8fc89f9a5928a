package io.github.flinkverify.datastream.internal.inspect;

import io.github.flinkverify.datastream.internal.replay.code.Calls;
import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.script.ScriptedJobBuilder;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.graph.StreamGraph;

/**
 * The job that a {@code main} has built, and was kept from starting.
 *
 * @param sources empty, like the sinks, if the job came as a finished graph, as SQL's does
 */
record LoadedJob(Class<?> main, StreamGraph graph, List<End> sources, List<End> sinks) {

  // Flink lets nobody stand in for these environments, so their job would really run.
  private static final Map<String, List<String>> OUT_OF_REACH =
      Map.of(
          "org.apache.flink.datastream.api.ExecutionEnvironment", List.of("getInstance"),
          "org.apache.flink.api.java.ExecutionEnvironment",
              List.of(
                  "getExecutionEnvironment", "createLocalEnvironment", "createRemoteEnvironment"),
          "org.apache.flink.streaming.api.environment.StreamExecutionEnvironment",
              List.of("<init>", "createRemoteEnvironment"),
          "org.apache.flink.streaming.api.environment.RemoteStreamEnvironment", List.of("<init>"));

  /** A source or a sink, by the uid or name under which a script replaces it. */
  record End(String name, Class<?> type) {}

  /** Unwinds a {@code main} that hands in a finished graph. Few handlers catch an error. */
  private static final class Submitted extends Error {
    private static final long serialVersionUID = 1L;

    Submitted() {
      super("flink-verify only inspects this job.", null, false, false);
    }
  }

  static LoadedJob of(InspectRequest request, FlinkRun run, ScriptedJobBuilder builder)
      throws Exception {
    Class<?> main = load(request.mainClass());
    Method method = mainOf(main);
    requireInReach(main);
    List<StreamGraph> submitted = new CopyOnWriteArrayList<>();
    run.beforeStart(graph -> {
      submitted.add(graph);
      throw new Submitted();
    });
    try {
      builder.load(() -> call(method, request.arguments()));
    } catch (Submitted | Exception e) {
      if (submitted.isEmpty()) {
        throw e;
      }
    }
    if (!submitted.isEmpty()) {
      return new LoadedJob(main, submitted.get(0), List.of(), List.of());
    }
    run.beforeStart(graph -> {});
    return new LoadedJob(
        main,
        builder.environment().getStreamGraph(false),
        ends(builder.realSources(), step -> step),
        ends(builder.realSinks(), step -> step.getInputs().get(0)));
  }

  // Those with a uid come first, since a name is clear only once they are out of the way.
  private static List<End> ends(
      List<Transformation<?>> steps, UnaryOperator<Transformation<?>> carrier) {
    return steps.stream()
        .sorted(
            Comparator.<Transformation<?>, Boolean>comparing(step -> step.getUid() == null)
                .thenComparingInt(Transformation::getId))
        .map(step ->
            new End(
                Objects.requireNonNullElse(step.getUid(), step.getName()),
                carrier.apply(step).getOutputType().getTypeClass()))
        .toList();
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException e) {
      throw new SetupException(
          "The project has no class "
              + name
              + ". Give its full name as "
              + Settings.PREFIX
              + "mainClass.",
          e);
    }
  }

  private static Method mainOf(Class<?> type) {
    Method main =
        Stream.of(type.getMethods())
            .filter(it ->
                it.getName().equals("main")
                    && Modifier.isStatic(it.getModifiers())
                    && List.of(it.getParameterTypes()).equals(List.of(String[].class)))
            .findFirst()
            .orElseThrow(
                () -> new SetupException(type.getName() + " has no public static main(String[])."));
    main.setAccessible(true);
    return main;
  }

  private static void requireInReach(Class<?> main) {
    Calls calls = Calls.from(main);
    OUT_OF_REACH.forEach((environment, methods) -> {
      if (methods.stream().anyMatch(method -> calls.includeOf(environment, method))) {
        throw new SetupException(
            main.getName()
                + " makes its own "
                + environment
                + ", whose job could not be kept from running. Only a job on StreamExecutionEnvironment.getExecutionEnvironment() can be inspected.");
      }
    });
  }

  private static void call(Method main, List<String> arguments) throws Exception {
    try {
      main.invoke(null, (Object) arguments.toArray(String[]::new));
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new SetupException(
          "The main failed before it executed a job. Give it its arguments as "
              + Settings.PREFIX
              + "arguments, and its environment in <environmentVariables>.",
          Objects.requireNonNullElse(e.getCause(), e));
    }
  }
}
