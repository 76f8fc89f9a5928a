package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.failure.FailureIndifference;
import io.github.flinkverify.datastream.internal.failure.RestoreLimits;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.ArrayList;
import java.util.List;

/** What the observed run of a job says about the reruns that it needs, and how to read them. */
final class RunTraits {
  private RunTraits() {}

  static List<Evidence> of(SubmittedJob job, RestoreLimits limits, boolean awaited) {
    JobPlan plan = job.probe().plan();
    String name = plan.graph().getName();
    List<Evidence> traits = new ArrayList<>();
    if (awaited && job.finished()) {
      traits.add(new Evidence.AwaitedEnd(name));
    }
    if (job.current().failedOver() || (job.current().failures() > 0 && job.failure() == null)) {
      traits.add(new Evidence.Restarted(name));
    }
    if (job.probe().request().settings().depth() == Depth.STANDARD) {
      FailureIndifference.of(job.probe(), limits).ifPresent(traits::add);
    }
    List<Node> acting = limits.actingOnCheckpoints();
    acting.forEach(node -> traits.add(new Evidence.ActsOnCheckpoints(node.label())));
    List<Node> raced = job.current().layout().raced();
    for (Node node : plan.nodes()) {
      boolean passesOn = !node.isOrigin() && !plan.isSink(node);
      if ((passesOn && (raced.contains(node) || acting.contains(node)))
          || (passesOn
              && job.probe().instances(node).stream()
                  .anyMatch(instance -> instance.task().hasSetTimers()))) {
        traits.add(new Evidence.TimingDependent(node.label()));
      }
    }
    return traits;
  }
}
