package io.github.flinkverify.spark.internal.spark;

import io.github.flinkverify.spark.internal.spark.NodeOutput.TimeColumn;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * One input of a stateful operator.
 *
 * @param entry where each input row passes once
 * @param gate null if no row of this input can be late, or if its rows cannot be followed
 * @param copies how many windows each row is copied into
 */
public record OperatorInput(NodeOutput entry, @Nullable Gate gate, int copies) {

  /**
   * Where rows carry what decides whether they are late. It is in the same task as the entry, and
   * sees a row once for each window that it falls in.
   *
   * @param timestamp the row's own time, at the entry
   * @param deadline the time at which the watermark makes it late, at this point
   */
  public record Gate(
      NodeOutput point, TimeColumn timestamp, TimeColumn deadline, long delayMillis) {}

  /** The input that {@code feeder} gives to an operator that drops rows by {@code eventTime}. */
  static OperatorInput of(SparkPlan feeder, @Nullable Attribute eventTime) {
    // A sort would hold rows back between the entry and the gate.
    SparkPlan node =
        PhysicalPlan.is(feeder, "SortExec") ? PhysicalPlan.children(feeder).get(0) : feeder;
    NodeOutput point = new NodeOutput(node);
    if (eventTime == null || point.find(eventTime).isEmpty()) {
      return new OperatorInput(point, null, 1);
    }
    TimeColumn deadline = point.find(eventTime).orElseThrow();
    int copies = windowsPerRow(node, eventTime);
    Optional<NodeOutput> before =
        deadline.window() ? beforeWindowing(node, eventTime) : Optional.empty();
    // Once a row's sliding windows have been shuffled apart, they cannot be counted as one row.
    if (before.isEmpty() && copies > 1) {
      return new OperatorInput(point, null, copies);
    }
    NodeOutput entry = before.orElse(point);
    TimeColumn timestamp = entry.find(NodeOutput::isEventTime).orElse(deadline);
    return new OperatorInput(
        entry, new Gate(point, timestamp, deadline, NodeOutput.delayMillis(eventTime)), copies);
  }

  private static int windowsPerRow(SparkPlan node, Attribute window) {
    return PhysicalPlan.nodes(node)
        .takeWhile(it -> !StatefulNode.isStateful(it))
        .filter(
            it -> PhysicalPlan.is(it, "ExpandExec") && new NodeOutput(it).find(window).isPresent())
        .mapToInt(it -> Scala.list(it, "projections", Object.class).size())
        .findFirst()
        .orElse(1);
  }

  private static Optional<NodeOutput> beforeWindowing(SparkPlan node, Attribute window) {
    if (!PhysicalPlan.is(node, "ProjectExec", "FilterExec", "ExpandExec")) {
      return Optional.empty();
    }
    NodeOutput below = new NodeOutput(PhysicalPlan.children(node).get(0));
    if (below.find(window).isPresent()) {
      return beforeWindowing(below.node(), window);
    }
    return below.eventTime().map(time -> below);
  }
}
