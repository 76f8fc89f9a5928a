package io.github.flinkverify.datastream.internal.inspect;

import io.github.flinkverify.datastream.internal.configuration.GraphReview;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.plan.OperatorNames;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Lists what a graph shows of each operator, whether or not it is a fault. */
final class GraphOutline {

  private GraphOutline() {}

  static String of(StreamGraph graph, String mainClass) {
    CheckpointConfig checkpoints = graph.getCheckpointConfig();
    StringBuilder text =
        new StringBuilder(
            mainClass
                + " builds this job, with "
                + (checkpoints.isCheckpointingEnabled()
                    ? "a checkpoint every " + Words.span(checkpoints.getCheckpointInterval())
                    : "no checkpoints")
                + ":");
    OperatorNames names = new OperatorNames(graph);
    for (StreamNode node : Graphs.nodes(graph)) {
      List<String> facts = new ArrayList<>();
      String uid = node.getTransformationUID();
      facts.add(uid == null ? "no uid" : "uid \"" + uid + "\"");
      if (node.getStateKeySerializer() != null) {
        facts.add("keyed");
      }
      WatermarkStrategy<?> strategy = Graphs.strategy(Graphs.factory(node));
      if (strategy != null) {
        facts.add(
            GraphReview.declaresNoWatermarks(Graphs.factory(node))
                ? "no watermarks"
                : "watermarks "
                    + (Graphs.hasIdleness(strategy) ? "with" : "without")
                    + " idleness");
      }
      text.append("\n  ").append(names.of(node)).append(": ").append(String.join(", ", facts));
    }
    return text.toString();
  }
}
