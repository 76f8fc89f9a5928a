package io.github.flinkverify.spark.internal.spark;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.streaming.OutputMode;
import org.jspecify.annotations.Nullable;

/** A stateful operator in the plan of one micro-batch, and the rules that Spark runs it by. */
public final class StatefulNode {

  private final SparkPlan node;
  private final Kind kind;

  /** The call that made an operator. */
  public enum Kind {
    GROUP_BY("groupBy"),
    DROP_DUPLICATES("dropDuplicates"),
    DROP_DUPLICATES_WITHIN_WATERMARK("dropDuplicatesWithinWatermark"),
    JOIN("join"),
    GROUPS_WITH_STATE("flatMapGroupsWithState"),
    TRANSFORM_WITH_STATE("transformWithState"),
    OTHER("");

    private final String call;

    Kind(String call) {
      this.call = call;
    }
  }

  StatefulNode(SparkPlan node) {
    this.node = node;
    this.kind =
        switch (node.getClass().getSimpleName()) {
          case "StateStoreSaveExec",
              "SessionWindowStateStoreSaveExec",
              "StatefulStreamlineAggregateExec" ->
              Kind.GROUP_BY;
          case "StreamingDeduplicateExec" -> Kind.DROP_DUPLICATES;
          case "StreamingDeduplicateWithinWatermarkExec" -> Kind.DROP_DUPLICATES_WITHIN_WATERMARK;
          case "StreamingSymmetricHashJoinExec" -> Kind.JOIN;
          case "FlatMapGroupsWithStateExec" -> Kind.GROUPS_WITH_STATE;
          case "TransformWithStateExec" -> Kind.TRANSFORM_WITH_STATE;
          default -> Kind.OTHER;
        };
  }

  static boolean isStateful(SparkPlan node) {
    return Reflect.has(node, "shouldRunAnotherBatch", 1)
        && Scala.option(node, "stateInfo").isPresent();
  }

  public Kind kind() {
    return kind;
  }

  /** The number by which the checkpoint knows it. */
  public long id() {
    return (long) Reflect.call(Scala.option(node, "stateInfo").orElseThrow(), "operatorId");
  }

  /** The call and its keys, such as {@code groupBy(window, region)}. */
  public String label() {
    String keys = String.join(", ", keyNames());
    String call = kind == Kind.OTHER ? (String) Reflect.call(node, "shortName") : kind.call;
    return keys.isEmpty() ? call : call + "(" + keys + ")";
  }

  /** The columns that its state is kept under, if they are not made by the job's own code. */
  public List<String> keyNames() {
    return keys().stream().map(Attribute::name).toList();
  }

  /** The ids of the nearest stateful operators upstream, with -1 for a source. */
  public List<Long> upstream() {
    return PhysicalPlan.children(node).stream().flatMap(StatefulNode::nearest).distinct().toList();
  }

  private static Stream<Long> nearest(SparkPlan node) {
    if (isStateful(node)) {
      return Stream.of(new StatefulNode(node).id());
    }
    List<SparkPlan> children = PhysicalPlan.children(node);
    return children.isEmpty() ? Stream.of(-1L) : children.stream().flatMap(StatefulNode::nearest);
  }

  public NodeOutput outlet() {
    return new NodeOutput(node);
  }

  /** Its streaming inputs: for a join the left and the right, and otherwise one. */
  public List<OperatorInput> inlets() {
    List<SparkPlan> children = PhysicalPlan.children(node);
    return children.subList(0, kind == Kind.JOIN ? 2 : 1).stream()
        .map(child ->
            OperatorInput.of(kind == Kind.GROUP_BY ? unaggregated() : child, lateBy(child)))
        .toList();
  }

  /** The watermark that makes rows late in this batch, or none if the operator drops none. */
  public OptionalLong lateWatermark() {
    boolean drops =
        switch (kind) {
          case GROUP_BY -> !isComplete();
          case GROUPS_WITH_STATE -> timeMode().equals("EventTimeTimeout");
          case TRANSFORM_WITH_STATE -> timeMode().equals("EventTime");
          case DROP_DUPLICATES, DROP_DUPLICATES_WITHIN_WATERMARK, JOIN -> true;
          case OTHER -> false;
        };
    return drops
        ? Scala.option(node, "eventTimeWatermarkForLateEvents").stream()
            .mapToLong(millis -> (long) millis)
            .findFirst()
        : OptionalLong.empty();
  }

  /** Whether the watermark removes the state that is kept for an input. */
  public boolean evicts(int inlet) {
    return switch (kind) {
      case GROUP_BY -> !isComplete() && keys().stream().anyMatch(NodeOutput::isEventTime);
      case DROP_DUPLICATES -> keys().stream().anyMatch(NodeOutput::isEventTime);
      case DROP_DUPLICATES_WITHIN_WATERMARK -> true;
      case JOIN ->
          Scala.option(
                  Reflect.call(node, "stateWatermarkPredicates"), inlet == 0 ? "left" : "right")
              .isPresent();
      case GROUPS_WITH_STATE, TRANSFORM_WITH_STATE, OTHER -> false;
    };
  }

  /** Whether it is an aggregation that writes its whole table in every batch. */
  public boolean isComplete() {
    return kind == Kind.GROUP_BY
        && Scala.option(node, "outputMode").filter(OutputMode.Complete()::equals).isPresent();
  }

  /** Whether the job's own function can ask to be called when a group times out. */
  public boolean hasTimeouts() {
    return kind == Kind.GROUPS_WITH_STATE && !timeMode().equals("NoTimeout");
  }

  /** Whether it has timeouts or timers on the real clock. */
  public boolean followsTheClock() {
    return (kind == Kind.GROUPS_WITH_STATE || kind == Kind.TRANSFORM_WITH_STATE)
        && timeMode().startsWith("ProcessingTime");
  }

  /**
   * For a deduplication, the places in an input's rows of the columns that it compares. Otherwise
   * none.
   */
  public List<Integer> duplicateKey(OperatorInput inlet) {
    if (kind != Kind.DROP_DUPLICATES && kind != Kind.DROP_DUPLICATES_WITHIN_WATERMARK) {
      return List.of();
    }
    List<Integer> columns =
        keys().stream()
            .flatMap(key -> inlet.entry().find(key).stream())
            .map(NodeOutput.TimeColumn::index)
            .toList();
    return columns.size() == keys().size() ? columns : List.of();
  }

  /** Whether Spark would run a batch with no rows, now that the watermark has come this far. */
  boolean awaits(long watermark) {
    return (boolean) Reflect.call(node, "shouldRunAnotherBatch", watermark);
  }

  private String timeMode() {
    return Reflect.call(node, kind == Kind.GROUPS_WITH_STATE ? "timeoutConf" : "timeMode")
        .toString();
  }

  private @Nullable Attribute lateBy(SparkPlan child) {
    return lateWatermark().isEmpty() ? null : new NodeOutput(child).eventTime().orElse(null);
  }

  // Spark drops late rows after a partial aggregation, which has already merged them.
  private SparkPlan unaggregated() {
    return PhysicalPlan.nodes(node)
        .skip(1)
        .filter(it ->
            PhysicalPlan.is(
                it,
                "HashAggregateExec",
                "ObjectHashAggregateExec",
                "SortAggregateExec",
                "ProjectAggregationBufferExec"))
        .filter(it -> Scala.option(it, "requiredChildDistributionExpressions").isEmpty())
        .findFirst()
        .map(partial -> PhysicalPlan.children(partial).get(0))
        .orElseGet(() -> PhysicalPlan.children(node).get(0));
  }

  private List<Attribute> keys() {
    return switch (kind) {
      case GROUP_BY, DROP_DUPLICATES, DROP_DUPLICATES_WITHIN_WATERMARK ->
          Scala.list(node, "keyExpressions", Attribute.class);
      case JOIN ->
          Scala.list(node, "leftKeys", Expression.class).stream()
              .flatMap(key -> Scala.list(key, "references", Attribute.class).stream())
              .toList();
      case GROUPS_WITH_STATE, TRANSFORM_WITH_STATE, OTHER -> List.of();
    };
  }
}
