package io.github.flinkverify.adopt.internal.watch;

import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.adopt.internal.flink.FlinkHooks;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.run.TestEnvironment;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.runner.OpenRuns;
import io.github.flinkverify.spi.Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * Hands each job to the run of the test that executes it, or notes why it cannot. So it does not
 * matter when or how the test made its environment.
 */
public final class JobRouter implements FlinkHooks.Listener {
  // With no context, getExecutionEnvironment() is createLocalEnvironment() but for this option.
  private static final String BARE = "flink-verify.bare-environment";

  // The option that has kept a bare environment off the shared cluster.
  private static final String OWN_OPTION = "flink-verify.cluster-option";

  // The shared cluster has started without these, and a test that sets them depends on them.
  private static final List<String> CLUSTER_OPTIONS =
      List.of("metrics.reporter", "rest.", "high-availability", "security.");

  private final Settings settings;
  private final RunningTests tests;
  private final Map<ActiveRun, AdoptedJobs> jobs = new ConcurrentHashMap<>();
  private final ThreadLocal<Boolean> routing = ThreadLocal.withInitial(() -> false);

  public JobRouter(Settings settings, RunningTests tests) {
    this.settings = settings;
    this.tests = tests;
  }

  @Override
  public Configuration options(Configuration given) {
    if (!StreamExecutionEnvironment.areExplicitEnvironmentsAllowed()) {
      return given;
    }
    Optional<String> clusterOption =
        given.keySet().stream()
            .filter(key -> CLUSTER_OPTIONS.stream().anyMatch(key::startsWith))
            .sorted()
            .findFirst();
    if (clusterOption.isPresent()) {
      Configuration marked = new Configuration(given);
      marked.setString(OWN_OPTION, clusterOption.get());
      return marked;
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
  public int settingParallelism(StreamExecutionEnvironment environment, int given) {
    return DefaultParallelism.setting(environment, given);
  }

  @Override
  public void gettingParallelism(StreamExecutionEnvironment environment) {
    DefaultParallelism.getting(environment);
  }

  @Override
  public PipelineExecutor unsupported(PipelineExecutor own, String api) {
    return (pipeline, options, loader) -> {
      tests.noteUnchecked("a job uses the " + api + " API, which flink-verify does not support");
      routing.set(true);
      try {
        return own.execute(pipeline, options, loader);
      } finally {
        routing.set(false);
      }
    };
  }

  @Override
  public PipelineExecutor executor(
      PipelineExecutor own, StreamExecutionEnvironment environment, @Nullable MiniCluster cluster) {
    if (routing.get()) {
      return own;
    }
    return (pipeline, options, loader) -> {
      routing.set(true);
      try {
        StreamGraph graph = (StreamGraph) pipeline;
        List<ActiveRun> runs = OpenRuns.candidates();
        if (runs.size() == 1
            && (TestEnvironment.isItsExecutor(own) || tests.isPipelineTest(runs.get(0)))) {
          return own.execute(pipeline, options, loader);
        }
        String obstacle = obstacle(graph, options, cluster);
        if (runs.size() == 1 && obstacle == null) {
          return CompletableFuture.completedFuture(
              jobsOf(runs.get(0)).start(graph, environment, cluster));
        }
        tests.noteUnchecked(
            requireNonNullElse(obstacle, "this test's runner cannot run it again by itself"));
        return own.execute(pipeline, options, loader);
      } finally {
        routing.set(false);
      }
    };
  }

  @Override
  public void submitting() {
    if (!routing.get()
        && !Graphs.isSubmitting()
        && OpenRuns.candidates().stream().allMatch(run -> run.request().observed() == null)
        && !DefaultParallelism.isRaised()) {
      tests.noteUnchecked("a job went straight to a cluster, as through a cluster client");
    }
  }

  @Override
  public void asking(
      @Nullable MiniCluster cluster, @Nullable JobID job, FlinkHooks.Request request) {
    candidates().forEach(adopted -> adopted.asked(cluster, job, request));
  }

  @Override
  public void closing(MiniCluster cluster) {
    candidates().forEach(adopted -> adopted.endOn(cluster));
  }

  @Override
  public void cleaningUp() {
    candidates().forEach(AdoptedJobs::cleanUp);
  }

  /** Why a job cannot be watched, if it cannot. */
  private @Nullable String obstacle(
      StreamGraph graph, Configuration options, @Nullable MiniCluster cluster) {
    if (cluster == null && options.containsKey(OWN_OPTION)) {
      return "a job's environment sets "
          + options.getString(OWN_OPTION, "")
          + ", which the shared cluster has started without";
    }
    if (cluster == null && !options.containsKey(BARE)) {
      String target = options.getOptional(DeploymentOptions.TARGET).orElse("local");
      return target.equals("local")
          ? "a job ran on a private cluster, as after createLocalEnvironment()"
          : "a job went to the execution target \""
              + target
              + "\", and not to a cluster that flink-verify can reach into";
    }
    // On a private cluster, Flink gives a job as many slots as it asks for.
    int slots = settings.slots() * settings.taskManagers();
    if (cluster == null
        && graph.getStreamNodes().stream().anyMatch(node -> node.getParallelism() > slots)) {
      return "a job needs more than the shared cluster's " + slots + " slots (flink-verify.slots)";
    }
    // A watched job gets an id of our choosing, and only the classes of the test.
    if (options.contains(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID)) {
      return "a job has a fixed id";
    }
    return Stream.of(PipelineOptions.JARS, PipelineOptions.CLASSPATHS)
            .anyMatch(option -> !options.getOptional(option).orElse(List.of()).isEmpty())
        ? "a job has jars or class paths of its own"
        : null;
  }

  private AdoptedJobs jobsOf(ActiveRun run) {
    return jobs.computeIfAbsent(
        run,
        any -> {
          run.closeAfterRun(() -> jobs.remove(run));
          return new AdoptedJobs(run);
        });
  }

  private Stream<AdoptedJobs> candidates() {
    return OpenRuns.candidates().stream().map(jobs::get).filter(Objects::nonNull);
  }
}
