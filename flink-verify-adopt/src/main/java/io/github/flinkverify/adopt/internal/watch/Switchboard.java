package io.github.flinkverify.adopt.internal.watch;

import io.github.flinkverify.adopt.internal.flink.Hooks;
import io.github.flinkverify.spi.Settings;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * Connects Flink's calls with the test that is running. That happens when a job is executed, so it
 * does not matter when or how the test made its environment.
 */
public final class Switchboard implements Hooks.Listener {

  // With no context, getExecutionEnvironment() is createLocalEnvironment() but for this option.
  private static final String BARE = "flink-verify.bare-environment";
  // The shared cluster has started without these, and a test that sets them depends on them.
  private static final List<String> CLUSTER_OPTIONS =
      List.of("metrics.reporter", "rest.", "high-availability", "security.");

  private final Settings settings;

  public Switchboard(Settings settings) {
    this.settings = settings;
  }

  @Override
  public Configuration options(Configuration given) {
    List<WatchedTest> watches = WatchedTest.candidates();
    if (!StreamExecutionEnvironment.areExplicitEnvironmentsAllowed()
        || (watches.size() == 1 && watches.get(0).isHandsOff())
        || given.keySet().stream()
            .anyMatch(key -> CLUSTER_OPTIONS.stream().anyMatch(key::startsWith))) {
      return given;
    }
    Configuration options = Configuration.fromMap(settings.options("flink"));
    // Flink's default is the number of cores, and a verdict must not depend on the machine.
    if (StreamExecutionEnvironment.getDefaultLocalParallelism()
        == Runtime.getRuntime().availableProcessors()) {
      options.set(CoreOptions.DEFAULT_PARALLELISM, settings.parallelism());
    }
    options.addAll(given);
    options.setString(BARE, "true");
    return options;
  }

  @Override
  public PipelineExecutor executor(PipelineExecutor own, @Nullable MiniCluster cluster) {
    return (pipeline, options, loader) -> {
      List<WatchedTest> watches = WatchedTest.candidates();
      StreamGraph graph = (StreamGraph) pipeline;
      boolean reachable =
          cluster != null || (options.containsKey(BARE) && fitsSharedCluster(graph, watches));
      ObservedJobs jobs =
          reachable && watches.size() == 1 && !needsOwnExecutor(options)
              ? watches.get(0).admit()
              : null;
      return jobs == null
          ? own.execute(pipeline, options, loader)
          : CompletableFuture.completedFuture(jobs.start(graph, cluster));
    };
  }

  @Override
  public void submitting(boolean local) {
    List<WatchedTest> watches = WatchedTest.candidates();
    String reason =
        watches.size() > 1
            ? "a job started on a thread of its own while several tests were running"
            : local
                ? "a job ran on a private cluster, as after createLocalEnvironment()"
                : "a job went straight to a cluster, as through a cluster client";
    watches.forEach(watch -> watch.escaped(reason));
  }

  @Override
  public void asking(@Nullable MiniCluster cluster) {
    observed().forEach(jobs -> jobs.asked(cluster));
  }

  @Override
  public void clearing(MiniCluster cluster) {
    observed().forEach(jobs -> jobs.endOn(cluster));
  }

  // On a private cluster, Flink gives a job as many slots as it asks for.
  private boolean fitsSharedCluster(StreamGraph graph, List<WatchedTest> watches) {
    int slots = settings.slots() * settings.taskManagers();
    boolean fits = ObservedJobs.parallelismOf(graph) <= slots;
    if (!fits) {
      watches.forEach(
          watch ->
              watch.escaped(
                  "a job needs more than the shared cluster's "
                      + slots
                      + " slots (flink-verify.slots)"));
    }
    return fits;
  }

  private static Stream<ObservedJobs> observed() {
    return WatchedTest.candidates().stream().map(WatchedTest::jobs).filter(Objects::nonNull);
  }

  // An observed job gets an id of our choosing, and only the classes of the test.
  private static boolean needsOwnExecutor(Configuration options) {
    return options.contains(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID)
        || Stream.of(PipelineOptions.JARS, PipelineOptions.CLASSPATHS)
            .anyMatch(option -> !options.getOptional(option).orElse(List.of()).isEmpty());
  }
}
