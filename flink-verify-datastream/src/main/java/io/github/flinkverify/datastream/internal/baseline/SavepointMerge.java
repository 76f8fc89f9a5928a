package io.github.flinkverify.datastream.internal.baseline;

import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.datastream.internal.failure.RestoreLimits;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.submit.Snapshots;
import io.github.flinkverify.internal.system.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;

/**
 * Makes a stored savepoint fit today's run. The transactions that its sinks had open belong to a
 * broker, database or folder that ended with the build that stored it.
 */
final class SavepointMerge {
  private SavepointMerge() {}

  /**
   * A savepoint with today's state for the sinks that commit, and the stored state for all else.
   */
  static Path withTodaysTransactions(Snapshots snapshots, JobPlan plan, Path stored, Path today)
      throws IOException {
    Set<OperatorID> committing =
        plan.nodes().stream()
            .filter(node ->
                RestoreLimits.commits(node)
                    || plan.nearestUpstream(node, RestoreLimits::commits).stream()
                        .anyMatch(plan.sinks()::contains))
            .map(Node::operatorId)
            .collect(toSet());
    if (committing.isEmpty()) {
      return stored;
    }
    CheckpointMetadata old = snapshots.metadata(stored);
    CheckpointMetadata current = snapshots.metadata(today);
    List<OperatorState> states =
        Stream.concat(
                old.getOperatorStates().stream()
                    .filter(state -> !committing.contains(state.getOperatorID())),
                current.getOperatorStates().stream()
                    .filter(state -> committing.contains(state.getOperatorID())))
            .toList();
    // A savepoint names its files relative to its folder.
    Path merged = snapshots.scratch().resolve("merged");
    Folders.copy(stored, merged);
    Files.delete(merged.resolve("_metadata"));
    Folders.copy(today, merged);
    try (OutputStream out = Files.newOutputStream(merged.resolve("_metadata"))) {
      Checkpoints.storeCheckpointMetadata(
          new CheckpointMetadata(
              Math.max(old.getCheckpointId(), current.getCheckpointId()),
              states,
              old.getMasterStates()),
          out);
    }
    return merged;
  }
}
