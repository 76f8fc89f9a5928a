package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.internal.system.Threads;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.api.transformations.TimestampsAndWatermarksTransformation;
import org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperator;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** The private parts of a job's graphs, and the calls on them that differ between versions. */
public final class Graphs {

  private static final FlinkMethod<CompletableFuture<?>> SUBMIT =
      FlinkClass.of(MiniCluster.class).method("submitJob", 1);
  private static final FlinkMethod<CompletableFuture<CoordinationResponse>> COORDINATE =
      FlinkClass.of(CoordinationRequestGateway.class).method("sendCoordinationRequest", 2);
  private static final FlinkField<List<?>> COORDINATORS =
      FlinkClass.of(JobVertex.class).field("operatorCoordinators");
  private static final FlinkField<String> UID =
      FlinkClass.of(StreamNode.class).field("transformationUID");
  private static final FlinkField<Object> SOURCE =
      FlinkClass.of(SourceOperatorFactory.class).field("source");
  private static final FlinkField<Object> SINK =
      FlinkClass.of(SinkWriterOperatorFactory.class)
          .or(FlinkClass.of(CommitterOperatorFactory.class))
          .field("sink");
  private static final FlinkField<WatermarkStrategy<?>> STRATEGY =
      FlinkClass.of(SourceOperatorFactory.class)
          .or(FlinkClass.of(SourceTransformation.class))
          .or(FlinkClass.of(TimestampsAndWatermarksTransformation.class))
          .or(FlinkClass.of(TimestampsAndWatermarksOperator.class))
          .or(
              FlinkClass.flink("streaming.runtime.operators.TimestampsAndWatermarksOperatorFactory")
                  .since("2.0"))
          .field("watermarkStrategy");
  private static final FlinkClass WITH_IDLENESS =
      FlinkClass.flink("api.common.eventtime.WatermarkStrategyWithIdleness");
  private static final FlinkField<WatermarkStrategy<?>> BASE_STRATEGY =
      WITH_IDLENESS
          .or(FlinkClass.flink("api.common.eventtime.WatermarkStrategyWithTimestampAssigner"))
          .field("baseStrategy");
  private static final FlinkField<WatermarkStrategy<?>> ALIGNED_STRATEGY =
      FlinkClass.flink("api.common.eventtime.WatermarksWithWatermarkAlignment").field("strategy");
  private static final FlinkField<Object> GENERATOR =
      Sequences.GENERATOR.since("1.19").field("generatorFunction");
  private static final FlinkClass HOLDS_ELEMENTS =
      FlinkClass.moved(
              "streaming.api.functions.source.FromElementsFunction",
              "2.0",
              "streaming.api.functions.source.legacy.FromElementsFunction")
          .or(
              FlinkClass.flink("connector.datagen.functions.FromElementsGeneratorFunction")
                  .since("1.19"));
  private static final FlinkField<String> ACCUMULATOR =
      FlinkClass.flink("streaming.api.operators.collect.CollectSinkFunction")
          .field("accumulatorName");
  private static final FlinkClass STATEFUL_SINK =
      FlinkClass.moved(
          "api.connector.sink2.StatefulSink", "1.19", "api.connector.sink2.SupportsWriterState");
  private static final FlinkClass COMMITTING_SINK =
      FlinkClass.moved(
              "api.connector.sink2.TwoPhaseCommittingSink",
              "1.19",
              "api.connector.sink2.SupportsCommitter")
          .or(
              FlinkClass.moved(
                  "streaming.api.functions.sink.TwoPhaseCommitSinkFunction",
                  "2.0",
                  "streaming.api.functions.sink.legacy.TwoPhaseCommitSinkFunction"))
          .or(
              FlinkClass.moved(
                  "streaming.api.functions.sink.filesystem.StreamingFileSink",
                  "2.0",
                  "streaming.api.functions.sink.filesystem.legacy.StreamingFileSink"));

  private static final String SUBMITTER = "flink-verify-submit";
  private static final long STACK_BYTES_PER_VERTEX = 32 << 10;

  private Graphs() {}

  /** Submits a job. The parameter's type became an interface in 2.0. */
  public static CompletableFuture<?> submit(MiniCluster cluster, JobGraph graph) {
    // Flink copies the graph by serializing it, which takes some twenty frames for each vertex.
    long stack = STACK_BYTES_PER_VERTEX * (graph.getNumberOfVertices() + 32L);
    try {
      return CompletableFuture.supplyAsync(
              () -> SUBMIT.call(cluster, graph),
              task -> Threads.daemon(SUBMITTER, stack, task).start())
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Whether this thread is inside {@link #submit}. */
  public static boolean isSubmitting() {
    return Thread.currentThread().getName().equals(SUBMITTER);
  }

  /** Asks an operator's coordinator. It is named by its id, and from 2.0 by its uid. */
  public static CompletableFuture<CoordinationResponse> coordinate(
      JobClient job, Object operator, CoordinationRequest request) {
    return COORDINATE.call(job, operator, request);
  }

  /**
   * Replaces the factory of each operator in a vertex. Doing so in the stream graph would lose
   * operator coordinators and change the chaining.
   */
  public static void wrapFactories(
      JobVertex vertex, ClassLoader loader, BiFunction<StreamConfig, byte[], Serializable> wrap)
      throws IOException {
    StreamConfig head = new StreamConfig(vertex.getConfiguration());
    Map<Integer, StreamConfig> chained = head.getTransitiveChainedTaskConfigs(loader);
    for (StreamConfig config : Stream.concat(Stream.of(head), chained.values().stream()).toList()) {
      byte[] factory = config.getConfiguration().getBytes(StreamConfig.SERIALIZED_UDF, null);
      if (factory != null) {
        InstantiationUtil.writeObjectToConfig(
            wrap.apply(config, factory), config.getConfiguration(), StreamConfig.SERIALIZED_UDF);
      }
    }
    head.setAndSerializeTransitiveChainedTaskConfigs(chained);
  }

  /** Drops the coordinator of a vertex that has only one. */
  public static void dropOnlyCoordinator(JobVertex vertex) {
    List<?> coordinators = COORDINATORS.get(vertex);
    if (coordinators.size() == 1) {
      coordinators.clear();
    }
  }

  /** The source or source function behind a factory. */
  public static @Nullable Object source(StreamOperatorFactory<?> factory) {
    return factory instanceof SourceOperatorFactory ? SOURCE.get(factory) : function(factory);
  }

  /** The sink or sink function behind a factory. */
  public static @Nullable Object sink(StreamOperatorFactory<?> factory) {
    return SINK.isIn(factory) ? SINK.get(factory) : function(factory);
  }

  /**
   * Whether a sink or sink function shows nothing until a checkpoint, or the end of its input,
   * commits it.
   */
  public static boolean commits(@Nullable Object sink) {
    return sink != null && COMMITTING_SINK.isInstance(sink) && !promisesLess(sink);
  }

  // Connectors such as Kafka's and JDBC's have one class for every guarantee.
  private static boolean promisesLess(Object sink) {
    return UserFields.ofObject(sink).stream()
        .anyMatch(field ->
            field.type().getSimpleName().equals("DeliveryGuarantee")
                && field.value() instanceof Enum<?> guarantee
                && Set.of("NONE", "AT_LEAST_ONCE").contains(guarantee.name()));
  }

  /** Whether a sink's writers put state into checkpoints. */
  public static boolean storesWriterState(@Nullable Object sink) {
    return STATEFUL_SINK.isInstance(sink);
  }

  /** The watermark strategy that a source or an assigner was given. */
  @SuppressWarnings("unchecked")
  public static @Nullable WatermarkStrategy<Object> strategy(Object factoryOrTransformation) {
    return (WatermarkStrategy<Object>) STRATEGY.ifIn(operatorOrFactory(factoryOrTransformation));
  }

  /** The strategy that makes the watermarks, from under its timestamps, idleness and alignment. */
  public static WatermarkStrategy<?> baseStrategy(WatermarkStrategy<?> strategy) {
    WatermarkStrategy<?> inner = innerStrategy(strategy);
    return inner == null ? strategy : baseStrategy(inner);
  }

  /** Whether a strategy has been given idleness, under or over its timestamps and alignment. */
  public static boolean hasIdleness(WatermarkStrategy<?> strategy) {
    WatermarkStrategy<?> inner = innerStrategy(strategy);
    return inner != null && (WITH_IDLENESS.isInstance(strategy) || hasIdleness(inner));
  }

  private static @Nullable WatermarkStrategy<?> innerStrategy(WatermarkStrategy<?> strategy) {
    return BASE_STRATEGY.isIn(strategy)
        ? BASE_STRATEGY.get(strategy)
        : ALIGNED_STRATEGY.ifIn(strategy);
  }

  /** Gives a source another watermark strategy. */
  public static void setStrategy(Transformation<?> source, WatermarkStrategy<?> strategy) {
    STRATEGY.set(source, strategy);
  }

  /**
   * Gives a uid to each in-memory source that has none. It is the test's and not the job's, so it
   * must not be what keeps a baseline from restoring.
   */
  public static void nameTestSources(StreamGraph graph) {
    int number = 0;
    for (int id : new TreeSet<>(graph.getSourceIDs())) {
      StreamNode node = graph.getStreamNode(id);
      Object source = node.getOperatorFactory() == null ? null : source(node.getOperatorFactory());
      if (source != null && node.getTransformationUID() == null && isInMemory(source)) {
        UID.set(node, "flink-verify-source-" + number++);
      }
    }
  }

  /** Whether a source only hands out what it holds, and so never has to wait for it. */
  public static boolean isInMemory(Object source) {
    return source instanceof NumberSequenceSource
        || HOLDS_ELEMENTS.isInstance(GENERATOR.isIn(source) ? GENERATOR.get(source) : source);
  }

  /** Whether a source makes up its records, as only a test's does. */
  public static boolean isMadeUp(Object source) {
    return isInMemory(source) || Sequences.GENERATOR.isInstance(source);
  }

  /** The accumulator in which a collecting iterator expects the last results. */
  public static String collectAccumulator(StreamOperatorFactory<?> factory) {
    return ACCUMULATOR.get(requireNonNull(function(factory)));
  }

  /** Points a transformation at another input. Each kind keeps its inputs in fields of its own. */
  public static void replaceInput(
      Transformation<?> transformation, Transformation<?> old, Transformation<?> next) {
    for (Field field : Reflect.fields(transformation.getClass())) {
      Object value = Reflect.read(field, transformation);
      if (old.equals(value)) {
        Reflect.write(field, transformation, next);
      } else if (value instanceof List<?> inputs && inputs.contains(old)) {
        Reflect.write(
            field,
            transformation,
            new ArrayList<>(
                inputs.stream().map(input -> old.equals(input) ? next : input).toList()));
      } else if (value instanceof DataStream<?> stream && old.equals(stream.getTransformation())) {
        Reflect.write(
            field, transformation, new DataStream<>(stream.getExecutionEnvironment(), next));
      }
    }
  }

  /** The operator that a factory holds ready-made, or else the factory itself. */
  public static Object operatorOrFactory(Object factory) {
    return factory instanceof SimpleOperatorFactory<?> simple ? simple.getOperator() : factory;
  }

  /** A graph's operators, in the order in which the job made them. */
  public static List<StreamNode> nodes(StreamGraph graph) {
    return graph.getStreamNodes().stream()
        .filter(node -> node.getOperatorFactory() != null)
        .sorted(Comparator.comparingInt(StreamNode::getId))
        .toList();
  }

  /** The factory of one of those. */
  public static StreamOperatorFactory<?> factory(StreamNode node) {
    return requireNonNull(node.getOperatorFactory());
  }

  /** The function behind a factory, if it has one. */
  public static @Nullable Object function(StreamOperatorFactory<?> factory) {
    // The factory of an input or output format holds a function too, and does not say so.
    return factory instanceof UdfStreamOperatorFactory<?> udf
        ? udf.getUserFunction()
        : Operators.USER_FUNCTION.ifIn(operatorOrFactory(factory));
  }
}
