package io.github.flinkverify.datastream.internal.plan;

import static java.util.stream.Collectors.groupingBy;

import io.github.flinkverify.spi.text.Labels;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/**
 * The names of a graph's operators. Those that nothing else tells apart are numbered, in the order
 * in which the job made them.
 */
public final class OperatorNames {
  private final Map<Integer, String> numbered = new HashMap<>();

  public OperatorNames(StreamGraph graph) {
    graph.getStreamNodes().stream()
        .filter(node -> node.getTransformationUID() == null)
        .sorted(Comparator.comparingInt(StreamNode::getId))
        .collect(groupingBy(StreamNode::getOperatorName))
        .forEach((name, alike) -> {
          for (int i = 0; alike.size() > 1 && i < alike.size(); i++) {
            numbered.put(alike.get(i).getId(), Labels.numbered(name, i + 1));
          }
        });
  }

  public String of(StreamNode node) {
    return numbered.getOrDefault(node.getId(), node.getOperatorName());
  }

  /** What findings call an operator. */
  public String label(StreamNode node) {
    return Objects.requireNonNullElse(node.getTransformationUID(), of(node));
  }
}
