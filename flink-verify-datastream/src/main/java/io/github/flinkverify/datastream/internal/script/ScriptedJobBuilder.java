package io.github.flinkverify.datastream.internal.script;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.run.TestEnvironment;
import io.github.flinkverify.spi.text.Labels;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.api.transformations.TimestampsAndWatermarksTransformation;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/**
 * Builds a scripted job: its inputs and outputs, and what they replace in a job's own {@code main}.
 */
public final class ScriptedJobBuilder {

  private final FlinkRun run;
  private final ScriptRunner driver;
  private final List<ScriptedInput<?>> feeds = new ArrayList<>();
  private final List<ScriptedOutput<?>> drains = new ArrayList<>();
  private final List<Transformation<?>> realSources = new ArrayList<>();
  private final List<Transformation<?>> realSinks = new ArrayList<>();
  private @Nullable TestEnvironment environment;

  /**
   * Unwinds a {@code main} at its {@code execute()}. It is an error, so that few handlers catch it.
   */
  private static final class Built extends Error {
    private static final long serialVersionUID = 1L;

    Built() {
      super("flink-verify starts this job itself.", null, false, false);
    }
  }

  ScriptedJobBuilder(FlinkRun run, ScriptRunner driver) {
    this.run = run;
    this.driver = driver;
  }

  public TestEnvironment environment() {
    if (environment == null) {
      environment = run.environment(new Configuration());
    }
    return environment;
  }

  public <T> ScriptedInput<T> input(TypeInformation<T> type) {
    return input("input " + (feeds.size() + 1), type);
  }

  public <T> ScriptedInput<T> input(String name, TypeInformation<T> type) {
    return feed(name, name, type, WatermarkStrategy.noWatermarks());
  }

  public <T> ScriptedOutput<T> output(DataStream<T> stream) {
    return drain("output " + (drains.size() + 1), stream);
  }

  /**
   * Runs a job's {@code main} up to its {@code execute()}, and takes over the job that it built.
   */
  public void load(RunnableWithException main) throws Exception {
    if (environment != null) {
      throw new IllegalStateException(
          "load() comes first, and only once: the job's main makes the environment.");
    }
    run.onEnvironment(made ->
        made.beforeCompiling(built -> {
          environment = built;
          throw new Built();
        }));
    try {
      main.run();
    } catch (Built expected) {
      // The job is ours now.
    } finally {
      run.onEnvironment(made -> {});
    }
    if (environment == null) {
      throw new IllegalStateException(
          "The main returned without executing a job from getExecutionEnvironment().");
    }
    environment.beforeCompiling(null);
    run.started().review(environment.getStreamGraph(false));
    for (Transformation<?> step : reachable()) {
      if (step instanceof SourceTransformation || step instanceof LegacySourceTransformation) {
        realSources.add(step);
      } else if (step instanceof SinkTransformation || step instanceof LegacySinkTransformation) {
        realSinks.add(step);
      }
    }
    numberTwins(realSources);
    numberTwins(realSinks);
  }

  /** The loaded job's sources that have been neither replaced nor kept. */
  public List<Transformation<?>> realSources() {
    return List.copyOf(realSources);
  }

  /** The same of its sinks. */
  public List<Transformation<?>> realSinks() {
    return List.copyOf(realSinks);
  }

  // Or a script could name neither of two sinks that print.
  private static void numberTwins(List<Transformation<?>> steps) {
    for (List<Transformation<?>> twins :
        steps.stream()
            .filter(step -> step.getUid() == null)
            .collect(Collectors.groupingBy(Transformation::getName))
            .values()) {
      for (int i = 0; twins.size() > 1 && i < twins.size(); i++) {
        twins.get(i).setName(Labels.numbered(twins.get(i).getName(), i + 1));
      }
    }
  }

  @SuppressWarnings("unchecked")
  public <T> ScriptedInput<T> replaceSource(String name, Class<T> type) {
    Transformation<T> real = (Transformation<T>) find(name, "source", realSources);
    requireType(name, type, real.getOutputType());
    WatermarkStrategy<T> strategy =
        (WatermarkStrategy<T>)
            Objects.requireNonNullElse(Graphs.strategy(real), WatermarkStrategy.noWatermarks());
    ScriptedInput<T> feed =
        feed(name, real.getUid() == null ? name : real.getUid(), real.getOutputType(), strategy);
    reachable().forEach(step -> Graphs.replaceInput(step, real, feed.stream().getTransformation()));
    environment().added().remove(real);
    realSources.remove(real);
    return feed;
  }

  @SuppressWarnings("unchecked")
  public <T> ScriptedOutput<T> replaceSink(String name, Class<T> type) {
    Transformation<?> real = find(name, "sink", realSinks);
    DataStream<T> input =
        new DataStream<>(environment(), (Transformation<T>) real.getInputs().get(0));
    requireType(name, type, input.getType());
    environment().added().remove(real);
    realSinks.remove(real);
    return drain(name, input);
  }

  /** Lets a source or sink of the loaded job run for real. */
  public void keep(String name) {
    Transformation<?> real =
        JobPartNames.find(
            name, "source or sink", unreplaced(), Transformation::getUid, Transformation::getName);
    realSources.remove(real);
    realSinks.remove(real);
  }

  List<ScriptedInput<?>> feeds() {
    return feeds;
  }

  List<ScriptedOutput<?>> drains() {
    return drains;
  }

  void requireUnstarted() {
    if (driver.hasStarted()) {
      throw new IllegalStateException(
          "The job has started. Set up its inputs and outputs before the first step.");
    }
  }

  /** Finishes the job, and returns the environment to execute. */
  TestEnvironment complete() {
    if (!unreplaced().isEmpty()) {
      throw new IllegalStateException(
          "These sources and sinks would run for real: "
              + JobPartNames.list(unreplaced(), Transformation::getUid, Transformation::getName)
              + ". Replace each, or name it in keep().");
    }
    if (feeds.isEmpty()) {
      throw new IllegalStateException("A script needs an input: call input() or replaceSource().");
    }
    TestEnvironment job = environment();
    for (ScriptedInput<?> feed : feeds) {
      alignAssigners(feed.stream().getTransformation(), feed.complete(job));
    }
    drains.forEach(drain -> drain.complete(job));
    // An exception must surface at its step, and the script decides when there is a checkpoint.
    job.configure(Configuration.fromMap(Map.of("restart-strategy.type", "none")));
    job.setRuntimeMode(RuntimeExecutionMode.STREAMING);
    job.getCheckpointConfig().disableCheckpointing();

    return job;
  }

  // An ordered input stays one stream up to its assigner, so no parallelism moves a watermark.
  private void alignAssigners(Transformation<?> source, boolean ordered) {
    for (Transformation<?> step : reachable()) {
      List<Transformation<?>> path = new ArrayList<>();
      for (Transformation<?> on = step;
          step instanceof TimestampsAndWatermarksTransformation && on.getInputs().size() == 1;
          on = on.getInputs().get(0)) {
        path.add(on);
        if (on.getInputs().get(0).equals(source) && (ordered || path.size() == 1)) {
          path.forEach(between -> between.setParallelism(source.getParallelism()));
        }
      }
    }
  }

  private <T> ScriptedInput<T> feed(
      String name, String uid, TypeInformation<T> type, WatermarkStrategy<T> strategy) {
    requireUnstarted();
    ScriptedInput<T> feed = new ScriptedInput<>(driver, environment(), name, uid, type, strategy);
    feeds.add(feed);
    return feed;
  }

  public <T> ScriptedOutput<T> drain(String name, DataStream<T> stream) {
    requireUnstarted();
    if (!stream.getExecutionEnvironment().equals(environment())) {
      throw new IllegalArgumentException(
          "The stream belongs to another environment. Build it from an input, or from pipeline.environment().");
    }
    ScriptedOutput<T> drain = new ScriptedOutput<>(driver, name, stream);
    drains.add(drain);
    return drain;
  }

  private Transformation<?> find(String name, String kind, List<Transformation<?>> from) {
    requireUnstarted();
    return JobPartNames.find(name, kind, from, Transformation::getUid, Transformation::getName);
  }

  private List<Transformation<?>> unreplaced() {
    return Stream.concat(realSources.stream(), realSinks.stream()).toList();
  }

  private Set<Transformation<?>> reachable() {
    Set<Transformation<?>> found = new LinkedHashSet<>();
    Deque<Transformation<?>> next = new ArrayDeque<>(environment().added());
    while (!next.isEmpty()) {
      Transformation<?> step = next.remove();
      if (found.add(step)) {
        next.addAll(step.getInputs());
      }
    }
    return found;
  }

  private static void requireType(String name, Class<?> asked, TypeInformation<?> real) {
    if (!asked.isAssignableFrom(real.getTypeClass())) {
      throw new IllegalArgumentException(
          "\""
              + name
              + "\" carries "
              + real.getTypeClass().getName()
              + ", not "
              + asked.getName()
              + ".");
    }
  }
}
