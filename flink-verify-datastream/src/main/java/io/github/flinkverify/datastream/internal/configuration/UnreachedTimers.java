package io.github.flinkverify.datastream.internal.configuration;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorSupport;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Setup;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds event-time timers that no watermark reaches. The graph does not show that a function sets
 * any.
 */
public final class UnreachedTimers implements OperatorSupport {

  @Override
  public Job conclude(JobProbe job, Job seen) {
    List<Evidence> evidence = new ArrayList<>(seen.evidence());
    for (Node node : job.plan().isBatch() ? List.<Node>of() : job.plan().nodes()) {
      List<OperatorProbe> instances =
          job.deployments().stream().flatMap(it -> it.instances(node).stream()).toList();
      List<Node> origins = job.plan().nearestUpstream(node, Node::isOrigin);
      if (instances.stream().anyMatch(it -> it.firstTimer() != Long.MAX_VALUE)
          && instances.stream().noneMatch(OperatorProbe::sawTimeAdvance)
          && !origins.isEmpty()
          && !job.plan().isFed()
          && origins.stream()
              .allMatch(origin -> GraphReview.declaresNoWatermarks(origin.factory()))) {
        evidence.add(new Setup(node.label(), Setup.Kind.NO_WATERMARKS, origins.get(0).label()));
      }
    }
    return new Job(
        seen.name(), seen.inputRecords(), seen.inputDigest(), seen.operators(), evidence);
  }
}
