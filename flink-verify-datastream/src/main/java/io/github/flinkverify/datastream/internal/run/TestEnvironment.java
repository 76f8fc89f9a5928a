package io.github.flinkverify.datastream.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.flink.Contexts;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.observation.Omission;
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
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.jspecify.annotations.Nullable;

/**
 * The environment that a test gets: Flink's own, but for where it executes and at what parallelism.
 */
public final class TestEnvironment extends StreamExecutionEnvironment {

  private static final String TARGET = "flink-verify";

  private final @Nullable Supplier<Cluster> cluster;
  private final PendingSteps pending = new PendingSteps(transformations);
  private @Nullable FlinkRun run;
  private @Nullable Integer askedParallelism;
  private int defaultParallelism;
  private int appliedParallelism;
  private @Nullable Consumer<TestEnvironment> beforeCompiling;

  /** An environment whose jobs run on the given cluster, or else on the shared one. */
  TestEnvironment(Settings settings, Configuration options, @Nullable Supplier<Cluster> cluster) {
    this(new Executors(), configured(settings, options), cluster);
    askedParallelism = options.getOptional(CoreOptions.DEFAULT_PARALLELISM).orElse(null);
    defaultParallelism = settings.parallelism();
    apply(requireNonNullElse(askedParallelism, defaultParallelism));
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
    if (super.getParallelism() != appliedParallelism) {
      // It was set through the execution config.
      askedParallelism = super.getParallelism();
    }
    run = owner;
    pending.moveTo(owner.request());
    owner.noteEnvironment();
    apply(parallelismIn(owner));
  }

  @Override
  public int getParallelism() {
    currentRun();
    return super.getParallelism();
  }

  @Override
  public void addOperator(Transformation<?> step) {
    currentRun();
    super.addOperator(step);
  }

  @Override
  public StreamExecutionEnvironment setParallelism(int parallelism) {
    FlinkRun owner = currentRun();
    askedParallelism = parallelism;
    apply(owner == null ? parallelism : parallelismIn(owner));
    return this;
  }

  // One that is made in a class's set-up, or kept in a static field, serves each run in turn.
  private @Nullable FlinkRun currentRun() {
    if (run == null || run.hasFinished()) {
      FlinkRun next = EnvironmentContext.currentRun();
      if (next != null) {
        join(next);
      } else if (run != null) {
        run = null;
        pending.moveTo(null);
        apply(requireNonNullElse(askedParallelism, defaultParallelism));
      }
    }
    return run;
  }

  private int parallelismIn(FlinkRun owner) {
    RunRequest request = owner.request();
    if (askedParallelism == null
        || request.parallelismChosen()
        || request.condition().has(Condition.Change.SERIAL)) {
      return request.parallelism();
    }
    if (askedParallelism == 1
        && request.parallelism() > 1
        && !request.condition().has(Condition.Change.UNWATCHED)) {
      owner.note(
          "The job's parallelism of 1 was raised to "
              + request.parallelism()
              + ". To keep it, write @PipelineTest(parallelism = 1).");
      return request.parallelism();
    }
    return askedParallelism;
  }

  private void apply(int parallelism) {
    appliedParallelism = parallelism;
    super.setParallelism(parallelism);
  }

  /** Every job that is watched comes through here, whichever environment has built its graph. */
  private CompletableFuture<JobClient> start(
      StreamGraph graph, Configuration options, ClassLoader loader) throws Exception {
    FlinkRun owner = currentRun();
    if (owner == null) {
      // It is part of a class's set-up, or of a plain test.
      Configuration local = new Configuration(options).set(DeploymentOptions.TARGET, "local");
      return new DefaultExecutorServiceLoader()
          .getExecutorFactory(local)
          .getExecutor(local)
          .execute(graph, local, loader);
    }
    Contexts.detach(graph, loader);
    if (owner.request().condition().has(Condition.Change.SERIAL)
        && graph.getExecutionConfig().getParallelism() != 1) {
      graph.getExecutionConfig().setParallelism(1);
      graph.getStreamNodes().forEach(node -> graph.setParallelism(node.getId(), 1));
    }
    return CompletableFuture.completedFuture(
        owner.start(graph, loader, cluster == null ? owner::sharedCluster : cluster));
  }

  @Override
  public void configure(ReadableConfig options, ClassLoader loader) {
    // Flink's constructor calls this, before any field here is set.
    int before = defaultParallelism == 0 ? super.getParallelism() : getParallelism();
    super.configure(options, loader);
    if (super.getParallelism() != before) {
      setParallelism(super.getParallelism());
    }
  }

  @Override
  public StreamGraph getStreamGraph(boolean clearTransformations) {
    if (beforeCompiling != null) {
      beforeCompiling.accept(this);
    }
    return compile(() -> super.getStreamGraph(clearTransformations));
  }

  /** SQL's planner comes this way. */
  @Override
  public StreamGraph generateStreamGraph(List<Transformation<?>> steps) {
    return compile(() -> super.generateStreamGraph(steps));
  }

  /** Refuses a job before it starts, if it cannot run at a parallelism that it did not ask for. */
  private StreamGraph compile(Supplier<StreamGraph> compiler) {
    FlinkRun owner = currentRun();
    if (owner == null || getParallelism() == requireNonNullElse(askedParallelism, 1)) {
      return compiler.get();
    }
    try {
      StreamGraph graph = compiler.get();
      for (StreamNode node : graph.getStreamNodes()) {
        if (Contexts.exceedsMaxParallelism(node)) {
          throw new UnsupportedOperationException(
              "A parallelism of "
                  + node.getParallelism()
                  + " is above the maximum of \""
                  + node.getOperatorName()
                  + "\".");
        }
      }
      return graph;
    } catch (UnsupportedOperationException e) {
      // So Flink refuses forward() between unequal operators. The test may now run at its own.
      if (!owner.request().parallelismChosen()) {
        owner.report(
            Omission.unsupported(
                Check.PARALLELISM, "the job cannot start at parallelism " + getParallelism()));
      }
      transformations.clear();
      throw e;
    }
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

  /**
   * Whether an executor is that of such an environment, whose jobs reach their run by themselves.
   */
  public static boolean isItsExecutor(PipelineExecutor executor) {
    return executor instanceof Executors;
  }

  /** The transformations that have been added, as a list that can be changed. */
  public List<Transformation<?>> added() {
    return transformations;
  }

  /** The way from an environment to the run, in the three steps that Flink asks for. */
  private static final class Executors
      implements PipelineExecutorServiceLoader, PipelineExecutorFactory, PipelineExecutor {
    private @Nullable TestEnvironment environment;

    @Override
    public CompletableFuture<JobClient> execute(
        org.apache.flink.api.dag.Pipeline pipeline, Configuration options, ClassLoader loader)
        throws Exception {
      return requireNonNull(environment).start((StreamGraph) pipeline, options, loader);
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
