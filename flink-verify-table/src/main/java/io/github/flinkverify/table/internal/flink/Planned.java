package io.github.flinkverify.table.internal.flink;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.internal.reflect.Reflect;
import java.util.Objects;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;

/** The operators that the planner makes. No API lists them, or tells how they were set up. */
public final class Planned {

  private Planned() {}

  /** The function in an operator or, if it has none, the operator itself. */
  public static Object code(Object operator) {
    return Objects.requireNonNullElse(Operators.userCode(operator), operator);
  }

  /** Whether an operator or its function is of the class with this simple name. */
  public static boolean is(Object operator, String simpleName) {
    return Reflect.isA(operator.getClass(), simpleName)
        || Reflect.isA(code(operator).getClass(), simpleName);
  }

  /** Whether the planner made an operator, or a table's connector did. */
  public static boolean isPlanned(Object operator) {
    String type = code(operator).getClass().getName();
    boolean sink = is(operator, "SinkWriterOperator");
    return (type.startsWith("org.apache.flink.") && type.contains(".table."))
        || (sink
            && operator instanceof AbstractStreamOperator<?> own
            && Reflect.isA(inputSerializer(own, 0).getClass(), "RowDataSerializer"));
  }

  /** Renames an operator of a job that has been planned. */
  public static void rename(StreamNode node, String name) {
    Reflect.set(node, "operatorName", name);
  }

  /** The planner's line about a keyed operator, which is the first of its chain. */
  public static String description(Node node) {
    return node.vertex().getOperatorPrettyName().lines().findFirst().orElse("");
  }

  /** Whether an operator is the first of a window aggregation's two phases. */
  public static boolean isLocalPhase(Node node) {
    return node.factory() instanceof SimpleOperatorFactory<?> factory
        && is(factory.getOperator(), "LocalSlicingWindowAggOperator");
  }

  /** Has a watermark assigner that has opened emit each new watermark at once. */
  public static void emitEachWatermark(Object assigner) {
    Reflect.set(assigner, "watermarkInterval", 0L);
  }

  /** The column that a watermark assigner takes for event time. */
  public static int timeColumn(Object assigner) {
    return Reflect.get(assigner, "rowtimeFieldIndex");
  }

  /** Whether a watermark assigner marks a silent input idle. */
  public static boolean canIdle(Object assigner) {
    return Reflect.<Long>get(assigner, "idleTimeout") > 0;
  }

  static Object inputSerializer(AbstractStreamOperator<?> operator, int input) {
    return operator
        .getOperatorConfig()
        .getTypeSerializerIn(input, operator.getUserCodeClassloader());
  }
}
