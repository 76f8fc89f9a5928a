package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.replay.code.RestartSensitivity;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Knows a job that keeps everything in Flink's state, and reads and writes only what the test
 * holds. All failures come to the same for it: new instances, with the state of the last
 * checkpoint.
 */
public final class FailureIndifference {
  private FailureIndifference() {}

  /** Whether that is certain of a job that has run. */
  public static boolean holdsFor(JobProbe job, RestoreLimits limits) {
    try {
      for (Node node : job.plan().nodes()) {
        if (!holdsFor(job, node, limits.replays())) {
          return false;
        }
      }
      return true;
    } catch (IOException | RuntimeException e) {
      // What cannot be looked into meets every failure.
      return false;
    }
  }

  private static boolean holdsFor(JobProbe job, Node node, boolean replays) throws IOException {
    if (node.role() == Node.Role.COLLECTOR || node.isFed()) {
      return true;
    }
    if (node.isSource()) {
      return Graphs.isInMemory(node.source());
    }
    for (OperatorProbe instance : job.instances(node)) {
      Object code = Operators.userCode(instance.operator());
      boolean plainSink = code != null && !UserValues.isForeign(code.getClass()) && !replays;
      if ((job.plan().isSink(node) && !plainSink)
          || isSensitive(instance.operator())
          || isSensitive(code)) {
        return false;
      }
    }
    return !RestartSensitivity.ofAllIn(node.factory());
  }

  // What SQL's planner has written is Flink's. The user's functions in it are shipped with the
  // factory.
  private static boolean isSensitive(@Nullable Object code) {
    return code != null
        && !OperatorKinds.isGenerated(code.getClass())
        && RestartSensitivity.of(code);
  }
}
