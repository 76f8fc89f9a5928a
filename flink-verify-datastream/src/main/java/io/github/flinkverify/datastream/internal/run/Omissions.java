package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.failure.RestoreLimits;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.Examination;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Omission;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which checks and conditions cannot apply to a job, and why. */
final class Omissions {
  private static final boolean HAS_ROCKSDB =
      Omissions.class.getClassLoader().getResource("org/rocksdb/RocksDB.class") != null;

  private Omissions() {}

  /**
   * The omissions of a test. A condition that only some of its jobs cannot have is left out for
   * those alone.
   */
  static List<Omission> of(List<WatchedJob> jobs) {
    List<List<Omission>> each = jobs.stream().map(WatchedJob::omissions).toList();
    Set<Omission> all = new LinkedHashSet<>();
    for (int i = 0; i < jobs.size(); i++) {
      for (Omission omission : each.get(i)) {
        boolean everywhere =
            each.stream()
                .allMatch(others ->
                    others.stream()
                        .anyMatch(
                            it -> it.concerns(omission.check()) && it.covers(omission.part())));
        all.add(
            everywhere || jobs.get(i).submitted().probe().omissions().contains(omission)
                ? omission
                : omission.of(
                    (omission.part() == null ? "" : omission.part() + " ") + "for job " + (i + 1)));
      }
    }
    return List.copyOf(all);
  }

  /** Those of one job that has ended, given why some of its input was left unread if any was. */
  static List<Omission> of(
      SubmittedJob job, RestoreLimits limits, JobDriver driver, @Nullable String unread) {
    JobProbe probe = job.probe();
    List<Omission> omissions = new ArrayList<>(probe.omissions());
    if (probe.request().observed() != null) {
      return omissions;
    }
    if (job.current().failedOver()) {
      omissions.addAll(
          RestoreLimits.noRestore(Omission.Cause.UNSUPPORTED, "the job restarts by itself"));
      omissions.add(Omission.unsupported(Check.ORDERING, "the job restarts by itself"));
    }
    if (probe.plan().isBatch()) {
      Stream.of(
              Check.LATE_EVENTS,
              Check.STATE_GROWTH,
              Check.STALLED_WATERMARK,
              Check.STATE_BACKEND,
              Check.ORDERING)
          .forEach(
              check -> omissions.add(Omission.inapplicable(check, "the job runs in batch mode")));
    }
    String incomplete =
        job.failure() != null ? "the job died before it had read its input" : unread;
    if (incomplete != null) {
      Examination.PROBED.forEach(check -> omissions.add(Omission.inconclusive(check, incomplete)));
    }
    if (probe.deployments().stream().anyMatch(Deployment::wasUnrepeatable)) {
      omissions.add(
          Omission.inconclusive(
              Check.LATE_EVENTS,
              "its sources could not be kept in turn, so which events are late may vary between runs"));
    }
    boolean noInput =
        probe.plan().nodes().stream()
            .filter(Node::isSource)
            .flatMap(node -> probe.instances(node).stream())
            .allMatch(source -> source.recordsOut() == 0);
    String nothingToRestore =
        job.failure() != null
            ? "the job dies without being failed"
            : noInput && !probe.plan().isBatch() ? "the job read no input" : null;
    List<Omission> noRestore =
        nothingToRestore == null
            ? limits.againstRestore()
            : RestoreLimits.noRestore(Omission.Cause.INCONCLUSIVE, nothingToRestore);
    omissions.addAll(noRestore);
    if (noRestore.isEmpty()) {
      Stream.of(Condition.Crash.Kind.values())
          .flatMap(kind ->
              Stream.of(Condition.Rescale.values())
                  .filter(rescale ->
                      kind == Condition.Crash.Kind.STOP || rescale == Condition.Rescale.SAME)
                  .map(rescale -> new Condition.Crash(kind, 0, rescale)))
          .forEach(crash -> limits.against(crash).ifPresent(omissions::add));
    }
    List<Node> nodes = probe.plan().nodes();
    if (nodes.stream().anyMatch(node -> OperatorKinds.isGenerated(node.factory()))) {
      String reason = "SQL's generated code is written for the job's own setting";
      omissions.add(
          nodes.stream().anyMatch(Node::runsUsersCode)
              ? Omission.unsupported(Check.OBJECT_REUSE, reason)
              : Omission.inapplicable(Check.OBJECT_REUSE, reason));
    }
    if (!HAS_ROCKSDB) {
      omissions.add(
          Omission.unsupported(
              Check.STATE_BACKEND, "flink-statebackend-rocksdb is not on the test classpath"));
    }
    driver.againstReordering().ifPresent(omissions::add);
    return omissions;
  }
}
