package io.github.flinkverify.datastream.internal.plan;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.output.CollectingSink;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.jspecify.annotations.Nullable;

/** A job's operators and how they connect. */
public final class JobPlan {

  private final JobGraph graph;
  private final boolean batch;
  private final boolean iterative;
  private final int parallelism;
  private final boolean periodicWatermarks;
  private final boolean ownSavepoint;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Integer, Node> byStreamId = new HashMap<>();
  private final Map<String, OperatorID> byUid = new HashMap<>();
  private final List<Node> sinks;
  private final OperatorNames names;
  private final Set<Integer> timed = new HashSet<>();

  /**
   * Compiles a job.
   *
   * @param manualClock whether its processing time stands still, so that no timer need ask for
   *     watermarks
   * @param wrap makes an operator's factory from the serialized one that it replaces
   */
  public JobPlan(
      StreamGraph stream,
      ClassLoader loader,
      boolean manualClock,
      Function<byte[], Serializable> wrap)
      throws IOException {
    periodicWatermarks = stream.getExecutionConfig().getAutoWatermarkInterval() > 0;
    if (manualClock) {
      stream.getExecutionConfig().setAutoWatermarkInterval(0);
    }
    // A source is paced on its task's thread, which must then not serve an operator's other inputs.
    stream.getStreamNodes().stream()
        .map(StreamNode::getOperatorFactory)
        .filter(factory ->
            factory != null
                && factory.getChainingStrategy() == ChainingStrategy.HEAD_WITH_SOURCES
                && stream.getJobType() != JobType.BATCH)
        .forEach(factory -> factory.setChainingStrategy(ChainingStrategy.HEAD));
    graph = stream.getJobGraph(loader, new JobID());
    ownSavepoint = graph.getSavepointRestoreSettings().restoreSavepoint();
    batch = graph.getJobType() == JobType.BATCH;
    parallelism = stream.getExecutionConfig().getParallelism();
    iterative =
        stream.getStreamNodes().stream().anyMatch(node -> node.getOperatorFactory() == null);
    names = new OperatorNames(stream);
    Map<Integer, JobVertex> vertices = new HashMap<>();
    Map<Integer, OperatorID> operatorIds = new HashMap<>();
    for (JobVertex vertex : graph.getVertices()) {
      Graphs.wrapFactories(
          vertex,
          loader,
          (config, factory) -> {
            vertices.put(config.getVertexID(), vertex);
            operatorIds.put(config.getVertexID(), config.getOperatorID());
            return wrap.apply(factory);
          });
    }
    stream.getStreamNodes().stream()
        .map(StreamNode::getId)
        .sorted()
        .forEach(id -> add(stream, id, vertices, operatorIds, loader));
    sinks =
        nodes.stream()
            .filter(node ->
                isSink(node)
                    && !node.isSource()
                    && nearestUpstream(
                            node, it -> it.factory() instanceof SinkWriterOperatorFactory)
                        .isEmpty())
            .toList();
  }

  private void add(
      StreamGraph stream,
      int id,
      Map<Integer, JobVertex> vertices,
      Map<Integer, OperatorID> operatorIds,
      ClassLoader loader) {
    JobVertex vertex = vertices.get(id);
    if (vertex == null || byStreamId.containsKey(id)) {
      return;
    }
    StreamNode node = stream.getStreamNode(id);
    node.getInEdges()
        .forEach(edge -> add(stream, edge.getSourceId(), vertices, operatorIds, loader));
    StreamOperatorFactory<?> factory = requireNonNull(node.getOperatorFactory());
    Class<?> type = operatorClass(factory, loader);
    Node.Role role = role(factory, type);
    Node planned =
        new Node(
            nodes.size(),
            id,
            names.of(node),
            factory instanceof CollectSinkOperatorFactory ? null : node.getTransformationUID(),
            role,
            factory,
            requireNonNull(operatorIds.get(id)),
            vertex,
            Math.max(1, vertex.getParallelism()),
            node.getInEdges().stream()
                .map(edge -> byStreamId.get(edge.getSourceId()))
                .filter(Objects::nonNull)
                .map(Node::index)
                .distinct()
                .toList(),
            node.getInEdges().stream()
                .limit(1)
                .map(StreamEdge::getOutputTag)
                .filter(Objects::nonNull)
                .map(tag -> tag.getId())
                .findFirst()
                .orElse(null),
            node.getOutEdges().stream()
                .map(StreamEdge::getOutputTag)
                .filter(Objects::nonNull)
                .map(tag -> tag.getId())
                .collect(Collectors.toSet()),
            node.getOutEdges().stream()
                .anyMatch(edge ->
                    edge.getOutputTag() == null
                        && !vertex.equals(vertices.get(edge.getTargetId()))));
    nodes.add(planned);
    byStreamId.put(id, planned);
    byUid.put(node.getTransformationUID(), planned.operatorId());
    if (role == Node.Role.OTHER && !OperatorKinds.isBlindToTime(type)) {
      timed.add(planned.index());
    }
    if (factory instanceof CollectSinkOperatorFactory) {
      Graphs.dropOnlyCoordinator(vertex);
    }
  }

  // Asking a factory of generated code for its class would compile it.
  private static Class<?> operatorClass(StreamOperatorFactory<?> factory, ClassLoader loader) {
    return OperatorKinds.isGenerated(factory)
        ? StreamMap.class
        : factory.getStreamOperatorClass(loader);
  }

  private static Node.Role role(StreamOperatorFactory<?> factory, Class<?> type) {
    if (factory instanceof SourceOperatorFactory) {
      return Graphs.source(factory) instanceof FedSource ? Node.Role.FED_SOURCE : Node.Role.SOURCE;
    }
    if (factory.isLegacySource()) {
      return Node.Role.SOURCE_FUNCTION;
    }
    if (factory instanceof CollectSinkOperatorFactory || type == CollectingSink.class) {
      return Node.Role.COLLECTOR;
    }
    return OperatorKinds.isAssigner(type) ? Node.Role.ASSIGNER : Node.Role.OTHER;
  }

  public JobGraph graph() {
    return graph;
  }

  /** The operators, upstream first. */
  public List<Node> nodes() {
    return nodes;
  }

  public Node node(int streamId) {
    return requireNonNull(byStreamId.get(streamId));
  }

  public @Nullable OperatorID operatorWithUid(String uid) {
    return byUid.get(uid);
  }

  public boolean isBatch() {
    return batch;
  }

  public boolean restoresOwnSavepoint() {
    return ownSavepoint;
  }

  public boolean isIterative() {
    return iterative;
  }

  /** The job-wide parallelism that it was built with. */
  public int parallelism() {
    return parallelism;
  }

  /** Whether the job asks its generators for watermarks between records. */
  public boolean hasPeriodicWatermarks() {
    return periodicWatermarks;
  }

  /** A source's place among the job's sources. */
  public int sourceNumber(Node source) {
    return (int)
        nodes.stream().filter(node -> node.isSource() && node.index() < source.index()).count();
  }

  /** Whether an operator writes to the world outside the job. */
  public boolean isSink(Node node) {
    return consumers(node).isEmpty() || node.factory() instanceof SinkWriterOperatorFactory;
  }

  /**
   * The operators at which records leave the job. What lies behind a sink's writer is the sink's
   * own.
   */
  public List<Node> sinks() {
    return sinks;
  }

  /** The assigners that replace an origin's watermarks. */
  public List<Node> assignersBehind(Node origin) {
    return nodes.stream()
        .filter(node ->
            node.role() == Node.Role.ASSIGNER
                && nearestUpstream(node, Node::isOrigin).stream()
                    .anyMatch(it -> it.index() == origin.index()))
        .toList();
  }

  /** Whether every source will end. */
  public boolean isBounded() {
    return nodes.stream().filter(Node::isSource).allMatch(Node::isBounded);
  }

  /** Whether the test hands it any of its input. */
  public boolean isFed() {
    return nodes.stream().anyMatch(node -> node.isFed());
  }

  /** Whether an operator may act on watermarks. */
  public boolean isTimed(Node node) {
    return timed.contains(node.index());
  }

  /** The operators that read from one. */
  public List<Node> consumers(Node node) {
    return nodes.stream().filter(other -> other.inputs().contains(node.index())).toList();
  }

  /** The nearest operators of a kind on each path that leads to one. */
  public List<Node> nearestUpstream(Node node, Predicate<Node> kind) {
    BitSet reached = new BitSet();
    node.inputs().forEach(reached::set);
    List<Node> found = new ArrayList<>();
    for (int i = reached.length() - 1; i >= 0; i = reached.previousSetBit(i - 1)) {
      if (kind.test(nodes.get(i))) {
        found.add(0, nodes.get(i));
      } else {
        nodes.get(i).inputs().forEach(reached::set);
      }
    }
    return found;
  }

  /** Whether a fed source's watermarks stand in for those that this operator would make. */
  public boolean hasSuppliedWatermarks(Node node) {
    List<Node> sources = node.isSource() ? List.of(node) : nearestUpstream(node, Node::isSource);
    return node.isOrigin()
        && sources.stream()
            .anyMatch(it -> it.source() instanceof FedSource input && input.suppliesWatermarks());
  }
}
