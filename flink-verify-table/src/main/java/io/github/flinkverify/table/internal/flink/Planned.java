package io.github.flinkverify.table.internal.flink;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkField;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.plan.Node;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** The operators that the planner makes. No API lists them, or tells how they were set up. */
public final class Planned {

  static final FlinkField<Object[]> COLUMN_TYPES = OperatorKinds.SQL_ROWS.field("types");
  private static final FlinkField<String> NAME =
      FlinkClass.of(StreamNode.class).field("operatorName");
  private static final FlinkClass ASSIGNER =
      OperatorKinds.sql("wmassigners.WatermarkAssignerOperator");
  private static final FlinkField<Long> WATERMARK_INTERVAL = ASSIGNER.field("watermarkInterval");
  private static final FlinkField<Integer> TIME_COLUMN = ASSIGNER.field("rowtimeFieldIndex");
  private static final FlinkField<Long> IDLE_TIMEOUT = ASSIGNER.field("idleTimeout");

  private Planned() {}

  /** Whether an operator or its function is of a kind. */
  public static boolean is(Object operator, FlinkClass kind) {
    return kind.isInstance(operator) || kind.isInstance(Operators.code(operator));
  }

  /** Whether the planner made an operator, or a table's connector did. */
  public static boolean isPlanned(Object operator) {
    return OperatorKinds.isSql(operator)
        || (OperatorKinds.isSinkWriter(operator)
            && operator instanceof AbstractStreamOperator<?> own
            && OperatorKinds.SQL_ROWS.isInstance(
                own.getOperatorConfig().getTypeSerializerIn(0, own.getUserCodeClassloader())));
  }

  /** Renames an operator of a job that has been planned. */
  public static void rename(StreamNode node, String name) {
    NAME.set(node, name);
  }

  /** The planner's line about a keyed operator, which is the first of its chain. */
  public static String description(Node node) {
    return node.vertex().getOperatorPrettyName().lines().findFirst().orElse("");
  }

  /** Whether an operator is the first of a window aggregation's two phases. */
  public static boolean isLocalPhase(Node node) {
    return SqlKinds.LOCAL_PHASE.isInstance(Graphs.operatorOrFactory(node.factory()));
  }

  /** Has a watermark assigner that has opened emit each new watermark at once. */
  public static void emitEachWatermark(Object assigner) {
    WATERMARK_INTERVAL.set(assigner, 0L);
  }

  /** The column that a watermark assigner takes for event time. */
  public static int timeColumn(Object assigner) {
    return TIME_COLUMN.get(assigner);
  }

  /** Whether a watermark assigner marks a silent input idle. */
  public static boolean canIdle(Object assigner) {
    return IDLE_TIMEOUT.get(assigner) > 0;
  }
}
