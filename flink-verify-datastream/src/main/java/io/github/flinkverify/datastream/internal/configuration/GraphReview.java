package io.github.flinkverify.datastream.internal.configuration;

import static io.github.flinkverify.datastream.internal.flink.Graphs.factory;

import io.github.flinkverify.datastream.internal.flink.FlinkJars;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.JobOptions;
import io.github.flinkverify.datastream.internal.flink.KafkaConnector;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.Sequences;
import io.github.flinkverify.datastream.internal.plan.FedSource;
import io.github.flinkverify.datastream.internal.plan.OperatorNames;
import io.github.flinkverify.datastream.internal.replay.code.Calls;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Setup;
import io.github.flinkverify.spi.text.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;

/** Reads from a job's graph alone what will not work outside a test. */
public final class GraphReview {

  private static final long BROKERS_LONGEST_TRANSACTION = Duration.ofMinutes(15).toMillis();

  private final StreamGraph graph;
  private final boolean deployed;
  private final OperatorNames names;
  private final List<StreamNode> nodes;
  private final List<Evidence> found = new ArrayList<>();

  private GraphReview(StreamGraph graph, boolean deployed) {
    this.graph = graph;
    this.deployed = deployed;
    names = new OperatorNames(graph);
    nodes = Graphs.nodes(graph);
  }

  /**
   * Reviews a graph that nothing of ours has changed yet. Of a script's it leaves out what the
   * script decides.
   */
  static List<Evidence> of(StreamGraph graph) {
    return of(graph, false);
  }

  /**
   * Reviews the graph that a job's own {@code main} builds for production. No run will show what
   * its sources and functions do, so their code is read.
   */
  public static List<Evidence> ofMain(StreamGraph graph) {
    return of(graph, true);
  }

  private static List<Evidence> of(StreamGraph graph, boolean deployed) {
    GraphReview review = new GraphReview(graph, deployed);
    review.found.add(
        new Setup(
            "",
            Setup.Kind.REVIEWED,
            "the graph and options of " + Words.count(review.nodes.size(), "operator")));
    review.transactions();
    if (graph.getJobType() != JobType.BATCH) {
      review.watermarks();
      if (review.nodes.stream()
          .noneMatch(node -> Graphs.source(factory(node)) instanceof FedSource)) {
        review.checkpoints();
      }
    }
    return review.found;
  }

  /**
   * Whether a source or an assigner has been told to make no watermarks. A user's own reader may
   * still emit some.
   */
  public static boolean declaresNoWatermarks(StreamOperatorFactory<?> origin) {
    Object source = Graphs.source(origin);
    WatermarkStrategy<?> strategy = Graphs.strategy(origin);
    boolean inMemory = source != null && Graphs.isInMemory(source);
    if (strategy == null || source instanceof FedSource) {
      return inMemory;
    }
    // fromData() has this strategy, and no timestamps for it to go by.
    return isMadeLike(strategy, WatermarkStrategy.noWatermarks())
        || (inMemory
            && strategy.getClass() == WatermarkStrategy.forMonotonousTimestamps().getClass());
  }

  private void checkpoints() {
    CheckpointConfig checkpoints = graph.getCheckpointConfig();
    List<String> committing =
        nodes.stream().filter(GraphReview::isCommittingSink).map(names::label).toList();
    if (!checkpoints.isCheckpointingEnabled()) {
      committing.forEach(sink -> found.add(new Setup(sink, Setup.Kind.NEVER_COMMITS, "")));
    } else if (JobOptions.isAtLeastOnce(checkpoints)
        && nodes.stream().anyMatch(GraphReview::mergesChannels)) {
      found.add(
          new Setup(committing.isEmpty() ? "" : committing.get(0), Setup.Kind.AT_LEAST_ONCE, ""));
    }
  }

  private void transactions() {
    for (StreamNode node : nodes) {
      Properties producer =
          isCommittingSink(node) ? KafkaConnector.clientProperties(factory(node)) : null;
      String timeout =
          String.valueOf(producer == null ? null : producer.get("transaction.timeout.ms")).strip();
      if (timeout.matches("\\d{1,18}") && Long.parseLong(timeout) > BROKERS_LONGEST_TRANSACTION) {
        found.add(new Setup(names.label(node), Setup.Kind.TRANSACTION_TIMEOUT, timeout));
      }
    }
  }

  // An input that ends stops holding the others back, so it is at fault only if none has
  // watermarks.
  private void watermarks() {
    for (StreamNode node : nodes) {
      if (Operators.waitsForWatermarks(factory(node)) || (deployed && setsEventTimers(node))) {
        Collection<StreamNode> origins =
            nearest(
                node,
                it -> it.getInEdges().isEmpty() || OperatorKinds.mayMakeWatermarks(factory(it)));
        boolean none = origins.stream().allMatch(this::makesNoWatermarks);
        origins.stream()
            .filter(origin -> none || (makesNoWatermarks(origin) && isEndless(origin)))
            .findFirst()
            .ifPresent(origin ->
                found.add(
                    new Setup(names.label(node), Setup.Kind.NO_WATERMARKS, names.label(origin))));
        if (deployed && origins.size() > 1) {
          origins.stream()
              .filter(origin -> isEndless(origin) && cannotIdle(origin))
              .forEach(origin ->
                  found.add(new Evidence.NoIdleness(names.label(node), names.label(origin))));
        }
      }
    }
  }

  private static boolean setsEventTimers(StreamNode node) {
    Object function = Graphs.function(factory(node));
    return function != null
        && !FlinkJars.contain(function.getClass())
        && Calls.from(function.getClass()).include("registerEventTimeTimer");
  }

  // A generator of the user's own can mark itself idle.
  private static boolean cannotIdle(StreamNode origin) {
    WatermarkStrategy<?> strategy = Graphs.strategy(factory(origin));
    return strategy != null && isPeriodic(strategy) && !Graphs.hasIdleness(strategy);
  }

  private static boolean isPeriodic(WatermarkStrategy<?> strategy) {
    return isMadeLike(strategy, WatermarkStrategy.forMonotonousTimestamps())
        || isMadeLike(strategy, WatermarkStrategy.forBoundedOutOfOrderness(Duration.ZERO));
  }

  private boolean makesNoWatermarks(StreamNode origin) {
    Object source = origin.getInEdges().isEmpty() ? Graphs.source(factory(origin)) : null;
    WatermarkStrategy<?> strategy = Graphs.strategy(factory(origin));
    if (source != null && (strategy == null || !FlinkJars.contain(source.getClass()))) {
      if (!deployed) {
        return FlinkJars.contain(source.getClass()) && Graphs.isInMemory(source);
      }
      if (Calls.from(source.getClass()).include("emitWatermark")) {
        return false;
      }
      if (strategy == null) {
        return true;
      }
    }
    boolean neverAsked =
        strategy != null
            && graph.getExecutionConfig().getAutoWatermarkInterval() == 0
            && isPeriodic(strategy);
    return neverAsked || declaresNoWatermarks(factory(origin));
  }

  private boolean isEndless(StreamNode origin) {
    return (origin.getInEdges().isEmpty()
            ? List.of(origin)
            : nearest(origin, it -> it.getInEdges().isEmpty()))
        .stream()
            .map(node -> Graphs.source(factory(node)))
            .anyMatch(source ->
                source instanceof Source<?, ?, ?> declared
                    ? declared.getBoundedness() == Boundedness.CONTINUOUS_UNBOUNDED
                        || (deployed && Sequences.isEndless(source))
                    : deployed && source != null && !Graphs.isInMemory(source));
  }

  /** The nearest operators of a kind on each path that leads to one. */
  private Collection<StreamNode> nearest(StreamNode node, Predicate<StreamNode> kind) {
    Set<StreamNode> reached = new LinkedHashSet<>();
    List<StreamNode> nearest = new ArrayList<>();
    for (Deque<StreamEdge> edges = new ArrayDeque<>(node.getInEdges()); !edges.isEmpty(); ) {
      StreamNode input = graph.getStreamNode(edges.remove().getSourceId());
      if (input.getOperatorFactory() != null && reached.add(input)) {
        if (kind.test(input)) {
          nearest.add(input);
        } else {
          edges.addAll(input.getInEdges());
        }
      }
    }
    return nearest;
  }

  private static boolean isMadeLike(WatermarkStrategy<?> strategy, WatermarkStrategy<?> example) {
    return Graphs.baseStrategy(strategy).getClass() == example.getClass();
  }

  // With one channel into each task, a barrier has nothing to be aligned with.
  private static boolean mergesChannels(StreamNode node) {
    return node.getInEdges().size() > 1
        || node.getInEdges().stream()
            .anyMatch(edge -> !(edge.getPartitioner() instanceof ForwardPartitioner));
  }

  private static boolean isCommittingSink(StreamNode node) {
    return !(factory(node) instanceof CommitterOperatorFactory)
        && (Graphs.commits(Graphs.sink(factory(node)))
            || OperatorKinds.writesTableFiles(factory(node)));
  }
}
