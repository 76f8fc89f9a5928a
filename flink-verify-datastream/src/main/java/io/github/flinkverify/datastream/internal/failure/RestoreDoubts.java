package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.standin.SourceLog;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.util.List;

/**
 * Finds where a restore went otherwise than it would in production, so that a failed test proves
 * nothing.
 */
public final class RestoreDoubts {
  private RestoreDoubts() {}

  /** The omissions for a disrupted job that has ended, and that was {@code observed} before. */
  public static List<Omission> of(
      SubmittedJob job, Restarts restarts, Job observed, boolean readWhole) {
    JobProbe probe = job.probe();
    List<Node> sources =
        probe.plan().nodes().stream()
            .filter(node -> node.isSource() && node.index() < observed.operators().size())
            .toList();
    for (Node source : sources) {
      boolean stub = probe.standIns().standsInFor(source) || probe.standIns().storedNoSplit(source);
      // Its enumerator is then a stub too, and no task is at fault if that is what threw.
      boolean threw =
          source.role() == Node.Role.SOURCE
              && job.failure() != null
              && job.current().lastFailure() == null;
      if (stub
          && (threw
              || (readWhole
                  && job.failure() == null
                  && strayed(
                      probe, source, observed.operators().get(source.index()).recordsOut())))) {
        return RestoreLimits.noRestore(
            Omission.Cause.UNSUPPORTED,
            "the source \""
                + source.label()
                + "\" stores no position, and flink-verify cannot stand in for it");
      }
    }
    List<Deployment> deployments = probe.deployments();
    if (job.failure() != null
        && deployments.size() > 1
        && !job.current().isOpen()
        && probe.request().condition().baseline() == null) {
      Deployment before = deployments.get(deployments.size() - 2);
      if (probe.plan().nodes().stream()
          .flatMap(node -> before.instances(node).stream())
          .anyMatch(restarts::wasAbandoned)) {
        return RestoreLimits.noRestore(
            Omission.Cause.UNSUPPORTED,
            "the job cannot open beside its unclosed self, which a dead process would not leave: "
                + Words.rootCause(job.failure()));
      }
    }
    return List.of();
  }

  private static boolean strayed(JobProbe probe, Node source, long expected) {
    long emitted = probe.instances(source).stream().mapToLong(OperatorProbe::recordsOut).sum();
    List<SourceLog<?>> logs = probe.standIns().logs(source);
    if (probe.standIns().standsInFor(source) && logs.stream().noneMatch(SourceLog::stoodIn)) {
      return false;
    }
    boolean recognised =
        probe.standIns().standsInFor(source) && logs.stream().noneMatch(SourceLog::guessed);
    return probe.deployments().size() > 1
        && (emitted < expected || (emitted > expected && !recognised));
  }
}
