package io.github.flinkverify.table.internal.probe;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorSupport;
import io.github.flinkverify.table.internal.flink.Planned;
import io.github.flinkverify.table.internal.flink.PushedWatermarks;
import io.github.flinkverify.table.internal.late.LateRows;
import io.github.flinkverify.table.internal.state.SqlAdvice;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Watches the operators of SQL and Table API jobs. */
public final class SqlSupport implements OperatorSupport {

  private static final Pattern PLAN_NUMBER = Pattern.compile("\\[\\d+]");

  /**
   * Takes the planner's numbers out of the names. It counts on from one query to the next, so
   * {@code Join[7]} would be another operator in each run of a test.
   */
  @Override
  public void prepare(StreamGraph graph) {
    Map<String, Integer> seen = new HashMap<>();
    graph.getStreamNodes().stream()
        .sorted(Comparator.comparingInt(StreamNode::getId))
        .filter(SqlSupport::isNumbered)
        .forEach(node -> {
          String name = PLAN_NUMBER.matcher(node.getOperatorName()).replaceFirst("");
          int count = seen.merge(name, 1, Integer::sum);
          Planned.rename(node, count == 1 ? name : name + " " + count);
        });
  }

  @Override
  public boolean knowsSql() {
    return true;
  }

  @Override
  public void attach(OperatorProbe probe) {
    Object operator = probe.operator();
    if (probe.node().role() == Node.Role.SOURCE) {
      PushedWatermarks.stampRows(probe.node(), operator);
    }
    if (!Planned.isPlanned(operator)) {
      return;
    }
    probe.advise(SqlAdvice.of(probe.node(), operator));
    if (probe.node().role() == Node.Role.ASSIGNER) {
      probe.examination().recognise();
      SqlWatermarks.watch(probe);
    } else {
      LateRows.watch(probe);
    }
  }

  // The planner starts its description with the same number, which a user's "shard[3]" would lack.
  private static boolean isNumbered(StreamNode node) {
    Matcher number = PLAN_NUMBER.matcher(String.valueOf(node.getOperatorName()));
    String description = node.getOperatorDescription();
    return number.find()
        && (node.getOperatorName().contains(number.group() + ": ")
            || (description != null && description.startsWith(number.group() + ":")));
  }
}
