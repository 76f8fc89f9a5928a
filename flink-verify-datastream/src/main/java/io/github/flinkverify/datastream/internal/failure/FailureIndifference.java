package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.replay.code.RestartSensitivity;
import io.github.flinkverify.spi.observation.Evidence;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Knows a job that has no code for checkpoints or for closing, and reads and writes only what the
 * test holds. All failures come to the same for it: new instances, with the state of the last
 * checkpoint.
 */
public final class FailureIndifference {
  private FailureIndifference() {}

  /** The evidence, if that is certain of a job that has run. */
  public static Optional<Evidence> of(JobProbe job, RestoreLimits limits) {
    List<String> remembering = new ArrayList<>();
    try {
      for (Node node : job.plan().nodes()) {
        RestartSensitivity sensitivity = of(job, node, limits.replays());
        if (sensitivity == RestartSensitivity.TO_THE_KIND) {
          return Optional.empty();
        }
        if (sensitivity == RestartSensitivity.TO_THE_MOMENT) {
          remembering.add(node.label());
        }
      }
    } catch (IOException | RuntimeException e) {
      // What cannot be looked into meets every failure.
      return Optional.empty();
    }
    return Optional.of(
        new Evidence.IndifferentToFailure(job.plan().graph().getName(), remembering));
  }

  private static RestartSensitivity of(JobProbe job, Node node, boolean replays)
      throws IOException {
    if (node.role() == Node.Role.COLLECTOR || node.isFed()) {
      return RestartSensitivity.NONE;
    }
    if (node.isSource()) {
      return Graphs.isInMemory(node.source())
          ? RestartSensitivity.NONE
          : RestartSensitivity.TO_THE_KIND;
    }
    RestartSensitivity most = RestartSensitivity.ofAllIn(node.factory());
    for (OperatorProbe instance : job.instances(node)) {
      Object code = Operators.userCode(instance.operator());
      boolean plainSink = code != null && !UserValues.isForeign(code.getClass()) && !replays;
      if (job.plan().isSink(node) && !plainSink) {
        return RestartSensitivity.TO_THE_KIND;
      }
      most = most.or(ofRunning(instance.operator())).or(ofRunning(code));
    }
    return most;
  }

  // What SQL's planner has written is Flink's. The user's functions in it are shipped with the
  // factory.
  private static RestartSensitivity ofRunning(@Nullable Object code) {
    return code == null || OperatorKinds.isGenerated(code.getClass())
        ? RestartSensitivity.NONE
        : RestartSensitivity.of(code);
  }
}
