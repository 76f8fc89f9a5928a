package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.KafkaConnector;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.jspecify.annotations.Nullable;

/** Which checks and conditions cannot apply to a job, and why. */
final class Omissions {

  private static final boolean HAS_ROCKSDB =
      Omissions.class.getClassLoader().getResource("org/rocksdb/RocksDB.class") != null;

  private static final String RESTARTS = "the job restarts by itself";

  private Omissions() {}

  /** Whether a job of an earlier run failed and was restarted by Flink. */
  static boolean restarted(Observation run) {
    return run.omissions().stream().anyMatch(omission -> omission.reason().equals(RESTARTS));
  }

  /** The gaps of a test. What applies to only some of its jobs is a gap for the others alone. */
  static List<Omission> of(List<WatchedJob> jobs) {
    List<List<Omission>> each = jobs.stream().map(Omissions::of).toList();
    Set<Omission> all = new LinkedHashSet<>();
    for (int i = 0; i < jobs.size(); i++) {
      for (Omission omission : each.get(i)) {
        boolean everywhere =
            each.stream()
                .allMatch(
                    omissions ->
                        omissions.stream()
                            .anyMatch(
                                it ->
                                    it.check().equals(omission.check())
                                        && (it.part() == null
                                            || it.part().equals(omission.part()))));
        if (everywhere || jobs.get(i).probe().omissions().contains(omission)) {
          all.add(omission);
        } else if (!omission.concerns(Check.OBJECT_REUSE.id())) {
          all.add(
              omission.of(
                  (omission.part() == null ? "" : omission.part() + " ") + "for job " + (i + 1)));
        }
      }
    }
    return List.copyOf(all);
  }

  static List<Omission> noRestore(String reason) {
    return List.of(
        Omission.unsupported(Check.RECOVERY, reason), Omission.unsupported(Check.UPGRADE, reason));
  }

  static @Nullable String whyNoRestore(JobPlan plan) {
    if (plan.isBatch() || plan.isIterative()) {
      return plan.isBatch() ? "the job runs in batch mode" : "an iteration cannot be checkpointed";
    }
    if (plan.restoresOwnSavepoint()) {
      return "the job starts from a savepoint of the test's";
    }
    return plan.nodes().stream()
        .filter(
            node -> node.role() == Node.Role.SOURCE_FUNCTION && !Graphs.isInMemory(node.source()))
        .map(
            node ->
                "the SourceFunction \""
                    + node.label()
                    + "\" cannot be stopped between records and restored")
        .findFirst()
        .orElse(null);
  }

  static @Nullable String whyNoRescale(
      WatchedJob job, Condition.Rescale rescale, Predicate<Node> pinned) {
    JobPlan plan = job.probe().plan();
    int parallelism = rescale.apply(plan.parallelism());
    if (plan.parallelism() == 1) {
      return "the job runs at parallelism 1";
    }
    Layout layout = Layout.rescaled(plan, parallelism, pinned);
    if (!layout.isRescaled()) {
      return "each operator's parallelism is fixed";
    }
    return layout.slots() > job.freeSlots() ? "the cluster has no spare slots" : null;
  }

  /** Whether all that the job writes is taken back unless a checkpoint commits it. */
  static boolean everySinkCommits(JobPlan plan) {
    List<Node> ends =
        plan.nodes().stream()
            .filter(
                node ->
                    plan.consumers(node).isEmpty()
                        && !(node.factory() instanceof CollectSinkOperatorFactory))
            .toList();
    return !ends.isEmpty() && ends.stream().allMatch(end -> commits(plan, end));
  }

  private static boolean commits(JobPlan plan, Node end) {
    List<Node> writers =
        plan.nearestUpstream(end, node -> node.factory() instanceof SinkWriterOperatorFactory);
    Object sink = Graphs.sink((writers.isEmpty() ? end : writers.get(0)).factory());
    return end.role() == Node.Role.COLLECTOR
        || (sink != null
            && !KafkaConnector.promisesLess(sink)
            && Stream.of("SupportsCommitter", "TwoPhaseCommitSinkFunction", "StreamingFileSink")
                .anyMatch(name -> Reflect.isA(sink.getClass(), name)));
  }

  private static List<Omission> of(WatchedJob job) {
    JobProbe probe = job.probe();
    JobPlan plan = probe.plan();
    List<Omission> omissions = new ArrayList<>(probe.omissions());
    if (job.current().failedOver()) {
      omissions.addAll(noRestore(RESTARTS));
      omissions.add(Omission.unsupported(Check.ORDERING, RESTARTS));
    }
    if (probe.request().observed() != null) {
      return omissions;
    }
    if (plan.isBatch()) {
      Stream.of(
              Check.LATE_EVENTS,
              Check.STATE_GROWTH,
              Check.STALLED_WATERMARK,
              Check.STATE_BACKEND,
              Check.ORDERING)
          .forEach(
              check -> omissions.add(Omission.inapplicable(check, "the job runs in batch mode")));
    }
    if (probe.request().settings().depth() == Depth.QUICK
        && !probe.request().settings().storeBaselines()) {
      return omissions;
    }
    String noRestore =
        job.emitted() == 0 && !plan.isScripted() ? "the job read no input" : whyNoRestore(plan);
    if (noRestore != null) {
      omissions.addAll(noRestore(noRestore));
    }
    for (Condition.Rescale rescale : List.of(Condition.Rescale.HIGHER, Condition.Rescale.LOWER)) {
      String reason = noRestore != null ? null : whyNoRescale(job, rescale, job.crashes().pinned());
      if (reason != null) {
        omissions.add(Omission.unsupported(Check.RECOVERY, reason).of(rescale.phrase()));
      }
    }
    if (!HAS_ROCKSDB) {
      omissions.add(
          Omission.unsupported(
              Check.STATE_BACKEND, "flink-statebackend-rocksdb is not on the test classpath"));
    }

    if (plan.isScripted() || !job.finished()) {
      omissions.add(
          Omission.inapplicable(
              Check.ORDERING,
              plan.isScripted()
                  ? "the script fixes the order of arrival"
                  : "the job's input does not end"));
    }
    return omissions;
  }
}
