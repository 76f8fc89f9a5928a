package io.github.flinkverify.spark.internal.spark;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;

/** A physical plan that is about to run. No public API shows a query's operators. */
public final class PhysicalPlan {

  private final SparkSession session;
  private final SparkPlan root;
  private final IdentityHashMap<SparkPlan, List<Tap>> taps = new IdentityHashMap<>();

  PhysicalPlan(SparkSession session, SparkPlan root) {
    this.session = session;
    this.root = root;
  }

  /** The query that it is a micro-batch of. What {@code foreachBatch} runs is no micro-batch. */
  public Optional<Execution> query() {
    if (nodes(root).noneMatch(node -> node.logicalLink().exists(LogicalPlan::isStreaming))) {
      return Optional.empty();
    }
    String id = session.sparkContext().getLocalProperty("sql.streaming.queryId");
    return Execution.active(session).stream()
        .filter(it -> it.query().id().toString().equals(id))
        .findFirst();
  }

  public String setting(String name) {
    return session.conf().get(name);
  }

  /** Its stateful operators, downstream first, which is the order of a progress report. */
  public List<StatefulNode> statefulNodes() {
    return nodes(root).filter(StatefulNode::isStateful).map(StatefulNode::new).toList();
  }

  /** Where rows go to the sink. */
  public NodeOutput result() {
    return new NodeOutput(is(root, "WriteToDataSourceV2Exec") ? children(root).get(0) : root);
  }

  /** Shows the rows at a point to a reader for each task. Rows meet older taps first. */
  public Tap tap(NodeOutput point, Supplier<Consumer<InternalRow>> readers) {
    Tap tap = new Tap(readers);
    taps.computeIfAbsent(point.node(), node -> new ArrayList<>()).add(tap);
    return tap;
  }

  SparkPlan tapped() {
    return taps.isEmpty() ? root : tapped(root);
  }

  private SparkPlan tapped(SparkPlan node) {
    SparkPlan result = (SparkPlan) node.mapChildren(this::tapped);
    for (Tap tap : taps.getOrDefault(node, List.of())) {
      result = new FilterExec(tap, result);
    }
    return result;
  }

  /** A node and all beneath it, parents first. */
  static Stream<SparkPlan> nodes(SparkPlan node) {
    return Stream.concat(Stream.of(node), children(node).stream().flatMap(PhysicalPlan::nodes));
  }

  static List<SparkPlan> children(SparkPlan node) {
    return Scala.list(node, "children", SparkPlan.class);
  }

  /** Whether the node's class has one of these names, in whichever package. */
  static boolean is(Object node, String... classNames) {
    return List.of(classNames).contains(node.getClass().getSimpleName());
  }
}
