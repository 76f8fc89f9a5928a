package io.github.flinkverify.datastream.internal.inspect;

import static io.github.flinkverify.datastream.internal.flink.Graphs.factory;

import io.github.flinkverify.datastream.internal.classfile.FunctionLines;
import io.github.flinkverify.datastream.internal.configuration.GraphReview;
import io.github.flinkverify.datastream.internal.flink.FlinkJars;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.plan.OperatorNames;
import io.github.flinkverify.datastream.internal.replay.code.Calls;
import io.github.flinkverify.datastream.internal.types.KeyStability;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.Setup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.ReduceFunction;
import org.apache.flink.api.common.functions.RichFunction;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.co.BaseBroadcastProcessFunction;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.windowing.WindowOperator;
import org.jspecify.annotations.Nullable;

/** Turns what a graph shows, with no record to go by, into core's terms. */
final class GraphSurvey {

  private static final String[] KEYED_STATE = {
    "getState",
    "getListState",
    "getMapState",
    "getReducingState",
    "getAggregatingState",
    "registerEventTimeTimer",
    "registerProcessingTimeTimer"
  };

  private GraphSurvey() {}

  static Job of(StreamGraph graph, Settings settings) {
    List<Evidence> evidence = new ArrayList<>(GraphReview.ofMain(graph));
    List<Operator> operators = new ArrayList<>();

    OperatorNames names = new OperatorNames(graph);
    for (StreamNode node : Graphs.nodes(graph)) {
      String label = names.label(node);
      evidence.addAll(FunctionLines.of(label, factory(node)));
      if (graph.getJobType() != JobType.BATCH
          && node.getTransformationUID() == null
          && !isPlanned(node)
          && holdsState(node)) {
        evidence.add(new Evidence.NoUid(label));
      }
      for (StreamEdge edge : node.getOutEdges()) {
        TypeSerializer<?>[] inputs = graph.getStreamNode(edge.getTargetId()).getTypeSerializersIn();
        int input = Math.max(0, edge.getTypeNumber() - 1);
        if (input < inputs.length && inputs[input] != null) {
          Serializers.genericTypes(inputs[input]).stream()
              .filter(type -> !FlinkJars.contain(type))
              .forEach(type ->
                  evidence.add(
                      new Evidence.TypeUse(
                          label, type.getName(), null, Evidence.RoundTrip.GENERIC, "")));
        }
      }
      unstableKey(node, label, settings).ifPresent(evidence::add);
      operators.add(
          new Operator(
              String.valueOf(node.getId()),
              names.of(node),
              node.getTransformationUID(),
              node.getParallelism(),
              node.getInEdges().stream()
                  .map(edge -> String.valueOf(edge.getSourceId()))
                  .distinct()
                  .toList(),
              0,
              0,
              0,
              null,
              List.of(),
              List.of()));
    }
    return new Job(graph.getJobName(), 0, 0, operators, evidence);
  }

  /** What a run cannot show once recordings and outputs stand in for the sources and sinks. */
  static List<Evidence> hiddenByReplacing(StreamGraph graph, Job seen) {
    List<String> ends =
        Graphs.nodes(graph).stream()
            .filter(node ->
                node.getInEdges().isEmpty()
                    || Graphs.commits(Graphs.sink(factory(node)))
                    || node.getOutEdges().isEmpty())
            .map(new OperatorNames(graph)::label)
            .toList();
    return seen.evidence().stream()
        .filter(it ->
            it instanceof Setup
                || it instanceof Evidence.NoIdleness
                || (it instanceof Evidence.NoUid && ends.contains(it.operator())))
        .toList();
  }

  // SQL's planner makes these operators, and the user has nowhere to give them a uid.
  private static boolean isPlanned(StreamNode node) {
    Object function = Graphs.function(factory(node));
    return (function == null || FlinkJars.contain(function.getClass()))
        && Stream.concat(
                Stream.of(node.getTypeSerializersIn()),
                Stream.ofNullable(node.getTypeSerializerOut()))
            .anyMatch(
                serializer -> serializer != null && OperatorKinds.SQL_ROWS.isInstance(serializer));
  }

  // A sink's committer takes its uid from the sink.
  private static boolean holdsState(StreamNode node) {
    StreamOperatorFactory<?> factory = factory(node);
    Object function = Graphs.function(factory);
    if (node.getInEdges().isEmpty()) {
      Object source = Graphs.source(factory);
      return source != null
          && !Graphs.isInMemory(source)
          && (function == null || function instanceof CheckpointedFunction);
    }
    if (factory instanceof CommitterOperatorFactory) {
      return false;
    }
    Object sink = Graphs.sink(factory);
    return Graphs.storesWriterState(sink)
        || Graphs.commits(sink)
        || function instanceof CheckpointedFunction
        || function instanceof BaseBroadcastProcessFunction
        || factory instanceof AsyncWaitOperatorFactory
        || (node.getStateKeySerializer() != null && usesKeyedState(factory, function));
  }

  private static boolean usesKeyedState(
      StreamOperatorFactory<?> factory, @Nullable Object function) {
    if (function == null) {
      return !(factory instanceof SinkWriterOperatorFactory);
    }
    return function instanceof ReduceFunction
        || keepsRecords(Graphs.operatorOrFactory(factory))
        || (function instanceof RichFunction
            && Calls.from(function.getClass()).include(KEYED_STATE));
  }

  private static boolean keepsRecords(Object operator) {
    return operator instanceof WindowOperator
        || Operators.isIntervalJoin(operator)
        || Operators.isPattern(operator);
  }

  private static Optional<Evidence> unstableKey(StreamNode node, String label, Settings settings) {
    TypeSerializer<?> serializer = node.getStateKeySerializer();
    try {
      Object key = serializer == null ? null : Serializers.anyValue(serializer);
      return key == null ? Optional.empty() : KeyStability.of(key, same -> same, label, settings);
    } catch (Exception e) {
      // The key was made up, so a class that refuses it has no fault.
      return Optional.empty();
    }
  }
}
