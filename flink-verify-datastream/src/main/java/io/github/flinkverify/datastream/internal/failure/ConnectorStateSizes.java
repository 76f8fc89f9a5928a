package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.HeldRecords;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.InstanceListener;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;

/**
 * Measures the state of the user's sources and sinks, which only a real checkpoint makes them
 * write.
 */
final class ConnectorStateSizes implements InstanceListener {
  private final JobProbe job;
  private final LongSupplier recordsBefore;
  private final Map<Node, NavigableMap<Long, StateHistory.Sample>> sizes =
      new ConcurrentHashMap<>();
  private final Map<Node, List<StateHistory.Sample>> enumerators = new ConcurrentHashMap<>();
  private final Map<OperatorProbe, Long> snapshots = new ConcurrentHashMap<>();
  private final Map<OperatorProbe, Long> heldAtEnd = new ConcurrentHashMap<>();
  private final Set<Node> buffering = ConcurrentHashMap.newKeySet();

  ConnectorStateSizes(JobProbe job, LongSupplier recordsBefore) {
    this.job = job;
    this.recordsBefore = recordsBefore;
  }

  @Override
  public void snapshotted(OperatorProbe instance, boolean restorePoint) throws Exception {
    Deployment deployment = instance.task().deployment();
    Node node = instance.node();
    if (!isMeasured(node) || deployment.layout().isRescaled()) {
      return;
    }
    StateHistory.Size size =
        StateScan.of(instance.operator()).values().stream()
            .filter(reading -> reading.kind() == StateHistory.Kind.OPERATOR)
            .map(StateScan.Reading::size)
            .reduce(StateHistory.Size.ZERO, StateHistory.Size::plus);
    long checkpoint =
        ((long) job.deployments().indexOf(deployment) << 32)
            + snapshots.merge(instance, 1L, Long::sum);
    sizes
        .computeIfAbsent(node, any -> new ConcurrentSkipListMap<>())
        .merge(
            checkpoint,
            new StateHistory.Sample(recordsBefore.getAsLong() + deployment.pacer().emitted(), size),
            (others, own) ->
                new StateHistory.Sample(others.events(), others.size().plus(own.size())));
    if (held(instance) > 0) {
      buffering.add(node);
    }
  }

  @Override
  public void closing(OperatorProbe instance) {
    if (isMeasured(instance.node()) && !instance.task().deployment().crashed()) {
      heldAtEnd.put(instance, held(instance));
    }
  }

  /** Notes what the enumerators put in a checkpoint. */
  void checkpointed(Callable<CheckpointMetadata> metadata, long records) throws Exception {
    List<Node> sources =
        job.plan().nodes().stream()
            .filter(node -> node.role() == Node.Role.SOURCE && node.runsUsersCode())
            .toList();
    for (OperatorState state :
        sources.isEmpty() ? List.<OperatorState>of() : metadata.call().getOperatorStates()) {
      for (Node source : sources) {
        if (source.operatorId().equals(state.getOperatorID())
            && state.getCoordinatorState() != null) {
          enumerators
              .computeIfAbsent(source, any -> new ArrayList<>())
              .add(
                  new StateHistory.Sample(
                      records,
                      new StateHistory.Size(0, 1, state.getCoordinatorState().getStateSize())));
        }
      }
    }
  }

  /** Reports the sizes, once the job has ended. */
  void report(boolean finished) {
    sizes.forEach((node, samples) -> {
      long left =
          job.instances(node).stream()
              .mapToLong(instance -> heldAtEnd.getOrDefault(instance, 0L))
              .sum();
      // Only the end of its input shows whether a sink's collection is a buffer.
      boolean emptied = buffering.contains(node) && (left == 0 || !finished);
      job.report(
          new Evidence.CheckpointSizes(
              node.label(),
              node.isSource() ? "readers" : "writers",
              !node.isSource(),
              List.copyOf(samples.values()),
              emptied));
    });
    enumerators.forEach((node, samples) ->
        job.report(
            new Evidence.CheckpointSizes(node.label(), "enumerator", false, samples, false)));
  }

  // What a committing sink stores waits for the notifications that a failure withholds.
  private boolean isMeasured(Node node) {
    return node.runsUsersCode()
        && (node.isSource()
            || (job.plan().sinks().contains(node)
                && !(Graphs.sink(node.factory()) instanceof CheckpointListener)
                && Graphs.sink(node.factory()) != null));
  }

  private static long held(OperatorProbe instance) {
    Object code = instance.node().isSource() ? null : Operators.userCode(instance.operator());
    return code == null ? 0 : HeldRecords.count(code);
  }
}
