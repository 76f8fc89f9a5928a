package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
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
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** The private parts of a job's graphs, and the calls on them that differ between versions. */
public final class Graphs {

  private Graphs() {}

  /** Submits a job. The parameter's type became an interface in 2.0. */
  public static CompletableFuture<?> submit(MiniCluster cluster, JobGraph graph) {
    return Reflect.call(cluster, "submitJob", graph);
  }

  /** Asks an operator's coordinator. It is named by its id, and from 2.0 by its uid. */
  public static CompletableFuture<CoordinationResponse> coordinate(
      JobClient job, Object operator, CoordinationRequest request) {
    return Reflect.call(job, "sendCoordinationRequest", operator, request);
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
    List<?> coordinators = Reflect.get(vertex, "operatorCoordinators");
    if (coordinators.size() == 1) {
      coordinators.clear();
    }
  }

  /** The source or source function behind a factory. */
  public static @Nullable Object source(StreamOperatorFactory<?> factory) {
    return factory instanceof SourceOperatorFactory
        ? Reflect.get(factory, "source")
        : function(factory);
  }

  /** The sink or sink function behind a factory. */
  public static @Nullable Object sink(StreamOperatorFactory<?> factory) {
    Object sink = Reflect.find(factory, "sink");
    return sink != null ? sink : function(factory);
  }

  /** The watermark strategy that a source was given. */
  public static @Nullable WatermarkStrategy<Object> strategy(Object factoryOrTransformation) {
    return Reflect.find(factoryOrTransformation, "watermarkStrategy");
  }

  /** Gives a source another watermark strategy. */
  public static void setStrategy(Transformation<?> source, WatermarkStrategy<?> strategy) {
    Reflect.set(source, "watermarkStrategy", strategy);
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
        Reflect.set(node, "transformationUID", "flink-verify-source-" + number++);
      }
    }
  }

  /** Whether a source only hands out what it holds, and so never has to wait for it. */
  public static boolean isInMemory(Object source) {
    Object generator = Reflect.find(source, "generatorFunction");
    return source instanceof NumberSequenceSource
        || Reflect.isA(
            (generator == null ? source : generator).getClass(),
            generator == null ? "FromElementsFunction" : "FromElementsGeneratorFunction");
  }

  /** The accumulator in which a collecting iterator expects the last results. */
  public static String collectAccumulator(StreamOperatorFactory<?> factory) {
    return Reflect.get(requireNonNull(function(factory)), "accumulatorName");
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

  private static @Nullable Object function(StreamOperatorFactory<?> factory) {
    // The factory of an input or output format holds a function too, and does not say so.
    return factory instanceof UdfStreamOperatorFactory<?> udf
        ? udf.getUserFunction()
        : Reflect.find(Reflect.find(factory, "operator"), "userFunction");
  }
}
