package io.github.flinkverify.datastream.internal.run;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.time.ManualClock;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * The environment that a test gets: Flink's own, but for where it executes and at what parallelism.
 */
public final class TestEnvironment extends StreamExecutionEnvironment {

  private static final String TARGET = "flink-verify";

  private final @Nullable Supplier<Cluster> cluster;
  private @Nullable FlinkRun run;
  private @Nullable Integer askedParallelism;
  private @Nullable Consumer<TestEnvironment> beforeCompiling;
  private @Nullable ManualClock clock;

  /** An environment whose jobs run on the given cluster, or else on the shared one. */
  TestEnvironment(Settings settings, Configuration options, @Nullable Supplier<Cluster> cluster) {
    this(new Executors(), configured(settings, options), cluster);
    askedParallelism = options.getOptional(CoreOptions.DEFAULT_PARALLELISM).orElse(null);
    super.setParallelism(settings.parallelism());
  }

  private TestEnvironment(
      Executors executors, Configuration options, @Nullable Supplier<Cluster> cluster) {
    super(executors, options, Thread.currentThread().getContextClassLoader());
    this.cluster = cluster;
    executors.environment = this;
  }

  private static Configuration configured(Settings settings, Configuration own) {
    Configuration options = Configuration.fromMap(settings.options("flink"));
    options.addAll(own);
    return options;
  }

  /** Makes it a run's, at that run's parallelism. */
  void join(FlinkRun owner) {
    run = owner;
    super.setParallelism(
        owner.parallelismFor(
            askedParallelism == null ? owner.request().parallelism() : askedParallelism));
  }

  @Override
  public StreamExecutionEnvironment setParallelism(int parallelism) {
    askedParallelism = parallelism;
    return super.setParallelism(run == null ? parallelism : run.parallelismFor(parallelism));
  }

  // One that is kept in a static field outlives its run, and serves the next.
  private JobClient start(StreamGraph graph, ClassLoader loader) throws Exception {
    FlinkRun owner = run == null || run.hasFinished() ? EnvironmentContext.current() : run;
    return owner.start(graph, loader, clock, cluster == null ? owner::sharedCluster : cluster);
  }

  @Override
  public void configure(ReadableConfig options, ClassLoader loader) {
    int before = getParallelism();
    super.configure(options, loader);
    if (getParallelism() != before) {
      setParallelism(getParallelism());
    }
  }

  @Override
  public StreamGraph getStreamGraph(boolean clearTransformations) {
    if (beforeCompiling != null) {
      beforeCompiling.accept(this);
    }
    return super.getStreamGraph(clearTransformations);
  }

  @Override
  public JobClient executeAsync(StreamGraph graph) throws Exception {
    configuration.set(DeploymentOptions.TARGET, TARGET);
    configuration.set(DeploymentOptions.ATTACHED, true);
    try {
      return super.executeAsync(graph);
    } catch (CompletionException e) {
      throw e.getCause() instanceof SetupException cause ? cause : e;
    }
  }

  /**
   * Sets what runs when a job is about to be compiled, which may throw to keep it from starting.
   */
  public void beforeCompiling(@Nullable Consumer<TestEnvironment> action) {
    beforeCompiling = action;
  }

  /** The transformations that have been added, as a list that can be changed. */
  public List<Transformation<?>> added() {
    return transformations;
  }

  /** Puts the jobs that it starts on a manual clock. */
  public void useClock(ManualClock manual) {
    clock = manual;
  }

  /** The way from an environment to the run, in the three steps that Flink asks for. */
  private static final class Executors
      implements PipelineExecutorServiceLoader, PipelineExecutorFactory, PipelineExecutor {
    private @Nullable TestEnvironment environment;

    @Override
    public CompletableFuture<JobClient> execute(
        org.apache.flink.api.dag.Pipeline pipeline, Configuration options, ClassLoader loader)
        throws Exception {
      return CompletableFuture.completedFuture(
          requireNonNull(environment).start((StreamGraph) pipeline, loader));
    }

    @Override
    public PipelineExecutorFactory getExecutorFactory(Configuration options) {
      return this;
    }

    @Override
    public PipelineExecutor getExecutor(Configuration options) {
      return this;
    }

    @Override
    public Stream<String> getExecutorNames() {
      return Stream.of(TARGET);
    }

    @Override
    public String getName() {
      return TARGET;
    }

    @Override
    public boolean isCompatibleWith(Configuration options) {
      return true;
    }
  }
}
