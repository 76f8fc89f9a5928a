package io.github.flinkverify.spark.internals;

import io.github.flinkverify.spark.internals.Point.TimeColumn;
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
public record Inlet(Point entry, @Nullable Gate gate, int copies) {

  /**
   * Where rows carry what decides whether they are late. It is in the same task as the entry, and
   * sees a row once for each window that it falls in.
   *
   * @param timestamp the row's own time, at the entry
   * @param deadline the time at which the watermark makes it late, at this point
   */
  public record Gate(Point point, TimeColumn timestamp, TimeColumn deadline, long delayMillis) {}

  /** The input that {@code feeder} gives to an operator that drops rows by {@code eventTime}. */
  static Inlet of(SparkPlan feeder, @Nullable Attribute eventTime) {
    // A sort would hold rows back between the entry and the gate.
    SparkPlan node = Plan.is(feeder, "SortExec") ? Plan.children(feeder).get(0) : feeder;
    Point point = new Point(node);
    if (eventTime == null || point.find(eventTime).isEmpty()) {
      return new Inlet(point, null, 1);
    }
    TimeColumn deadline = point.find(eventTime).orElseThrow();
    int copies = windowsPerRow(node, eventTime);
    Optional<Point> before =
        deadline.window() ? beforeWindowing(node, eventTime) : Optional.empty();
    // Once a row's sliding windows have been shuffled apart, they cannot be counted as one row.
    if (before.isEmpty() && copies > 1) {
      return new Inlet(point, null, copies);
    }
    Point entry = before.orElse(point);
    TimeColumn timestamp = entry.find(Point::isEventTime).orElse(deadline);
    return new Inlet(
        entry, new Gate(point, timestamp, deadline, Point.delayMillis(eventTime)), copies);
  }

  private static int windowsPerRow(SparkPlan node, Attribute window) {
    return Plan.nodes(node)
        .takeWhile(it -> !StatefulNode.isStateful(it))
        .filter(it -> Plan.is(it, "ExpandExec") && new Point(it).find(window).isPresent())
        .mapToInt(it -> Scala.list(it, "projections", Object.class).size())
        .findFirst()
        .orElse(1);
  }

  private static Optional<Point> beforeWindowing(SparkPlan node, Attribute window) {
    if (!Plan.is(node, "ProjectExec", "FilterExec", "ExpandExec")) {
      return Optional.empty();
    }
    Point below = new Point(Plan.children(node).get(0));
    if (below.find(window).isPresent()) {
      return beforeWindowing(below.node(), window);
    }
    return below.eventTime().map(time -> below);
  }
}
