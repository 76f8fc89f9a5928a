package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.code.Calls;
import io.github.flinkverify.datastream.internal.time.EagerStrategy;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Operator;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.api.operators.ProcessOperator;
import org.jspecify.annotations.Nullable;

/** Where the order in which records and watermarks arrive can change a job's result. */
final class ArrivalOrder {
  // Waiting costs a job with so few channels little, and makes each of its runs the same.
  private static final int NARROW_CHANNELS = 16;

  private ArrivalOrder() {}

  /** Whether threads race to deliver records and watermarks to an operator that may act on time. */
  static boolean isRaced(JobPlan plan, Layout layout) {
    return layout.hasRaceInTime()
        && plan.nodes().stream().anyMatch(ArrivalOrder::mayMakeWatermarks);
  }

  /**
   * Whether a wide job, whose operators have all been made, gives the same result however a
   * watermark falls between records that are ahead of it. Then only a straggler has to wait.
   */
  static boolean mattersOnlyToStragglers(Deployment deployment) {
    JobPlan plan = deployment.job().plan();
    List<Node> sources = plan.nodes().stream().filter(Node::isSource).toList();
    // A cut can leave one source behind another, so that a straggler would not meet its watermark.
    boolean cutsBetweenSources =
        deployment.job().isDisrupted()
            && sources.stream().mapToInt(deployment.layout()::parallelism).sum() > 1;
    return new Layout(plan).channels() > NARROW_CHANNELS
        && !plan.isFed()
        && plan.isBounded()
        && !(cutsBetweenSources && hadStragglers(deployment.job().request().observed()))
        && plan.nodes().stream()
            .allMatch(node ->
                node.role() == Node.Role.ASSIGNER
                    ? sources.stream().anyMatch(it -> it.vertex().equals(node.vertex()))
                    : !plan.isTimed(node)
                        || isIndifferent(
                            deployment.instances(node).get(0).operator(), sources.size()));
  }

  private static boolean isIndifferent(Object operator, int sources) {
    Operators.Windowing windowing = Operators.windowing(operator);
    if (windowing != null) {
      return windowing.firesOnlyAtItsEnd();
    }
    Object function = Operators.userCode(operator);
    return sources == 1
        && function != null
        && (operator.getClass() == KeyedProcessOperator.class
            || operator.getClass() == ProcessOperator.class)
        && !Calls.from(function.getClass()).include("timerService");
  }

  private static boolean hadStragglers(@Nullable Observation observed) {
    return observed == null
        || observed.operators().stream()
            .map(Operator::lateness)
            .filter(Objects::nonNull)
            .anyMatch(lateness -> lateness.disorder().hasStragglers());
  }

  private static boolean mayMakeWatermarks(Node node) {
    WatermarkStrategy<Object> strategy = Graphs.strategy(node.factory());
    return switch (node.role()) {
      case ASSIGNER -> true;
      case SOURCE_FUNCTION -> !Graphs.isInMemory(node.source());
      case SOURCE -> strategy != null && EagerStrategy.makesWatermarks(strategy);
      default -> false;
    };
  }
}
