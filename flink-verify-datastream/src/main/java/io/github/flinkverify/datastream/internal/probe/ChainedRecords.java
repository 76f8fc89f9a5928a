package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.code.CodeScan;
import java.io.IOException;
import java.util.List;

/**
 * Where object reuse can make a difference: only within a chain are records handed on as objects.
 */
final class ChainedRecords {

  private ChainedRecords() {}

  /** Whether an operator gets a record that another holds too, and may keep or change it. */
  static boolean mayBeShared(JobProbe job, Node node) {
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
    // What a connector's writer hands to its committer is none of the job's records.
    if (OperatorKinds.isCommitter(instances.get(0).operator()) && !node.runsUsersCode()) {
      return false;
    }
    Node input = chained.get(0);
    boolean onlyHolder =
        input.isSource()
            && Graphs.isInMemory(input.source())
            && job.plan().consumers(input).size() == 1;
    return !onlyHolder
        && !Serializers.isImmutable(
            instances.get(0).config().getTypeSerializerIn(0, instances.get(0).loader()))
        && !onlyReads(node, instances.get(0));
  }

  private static boolean onlyReads(Node node, OperatorProbe instance) {
    if (!OperatorKinds.keepsNoRecord(instance.operator())
        || !(node.isOrigin() || node.runsUsersCode())) {
      return false;
    }
    try {
      CodeScan scan = new CodeScan(instance.loader());
      scan.add(node.factory());
      Behaviour code = scan.behaviour();
      return code.outside() == null && !code.has(Behaviour.Trait.STORES);
    } catch (IOException | RuntimeException e) {
      // What cannot be looked into is run again.
      return false;
    }
  }
}
