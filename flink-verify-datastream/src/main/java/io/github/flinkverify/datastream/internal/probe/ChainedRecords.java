package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.plan.Node;
import java.util.List;

/**
 * Where object reuse can make a difference: only within a chain are records handed on as objects.
 */
final class ChainedRecords {

  private ChainedRecords() {}

  /** Whether an operator gets or hands on a record that another may keep or change. */
  static boolean mayBeShared(JobProbe job, Node node) {
    return getsShared(job, node)
        || job.plan().consumers(node).stream()
            .anyMatch(next -> next.vertex().equals(node.vertex()) && getsShared(job, next));
  }

  private static boolean getsShared(JobProbe job, Node node) {
    List<Node> chained =
        node.inputs().stream()
            .map(job.plan().nodes()::get)
            .filter(input -> input.vertex().equals(node.vertex()))
            .toList();
    // A collecting sink serializes each record at once.
    if (chained.isEmpty() || node.role() == Node.Role.COLLECTOR) {
      return false;
    }
    List<OperatorProbe> instances = job.instances(node);
    if (instances.isEmpty() || instances.get(0).config().isChainStart()) {
      return true;
    }
    Node input = chained.get(0);
    boolean onlyHolder =
        input.isSource()
            && Graphs.isInMemory(input.source())
            && job.plan().consumers(input).size() == 1;
    return !onlyHolder
        && !Serializers.isImmutable(
            instances.get(0).config().getTypeSerializerIn(0, instances.get(0).loader()));
  }
}
