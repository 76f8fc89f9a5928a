package io.github.flinkverify.datastream.run;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internals.Graphs;
import io.github.flinkverify.datastream.internals.KafkaConnector;
import io.github.flinkverify.datastream.plan.JobPlan;
import io.github.flinkverify.datastream.plan.Layout;
import io.github.flinkverify.datastream.plan.Node;
import io.github.flinkverify.datastream.probe.JobProbe;
import io.github.flinkverify.engine.Condition;
import io.github.flinkverify.engine.Depth;
import io.github.flinkverify.engine.Reflect;
import io.github.flinkverify.observation.Gap;
import io.github.flinkverify.observation.Observation;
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
final class Gaps {

  private static final boolean HAS_ROCKSDB =
      Gaps.class.getClassLoader().getResource("org/rocksdb/RocksDB.class") != null;

  private static final String RESTARTS = "the job restarts by itself";

  private Gaps() {}

  /** Whether a job of an earlier run failed and was restarted by Flink. */
  static boolean restarted(Observation run) {
    return run.gaps().stream().anyMatch(gap -> gap.reason().equals(RESTARTS));
  }

  /** The gaps of a test. What applies to only some of its jobs is a gap for the others alone. */
  static List<Gap> of(List<WatchedJob> jobs) {
    List<List<Gap>> each = jobs.stream().map(Gaps::of).toList();
    Set<Gap> all = new LinkedHashSet<>();
    for (int i = 0; i < jobs.size(); i++) {
      for (Gap gap : each.get(i)) {
        boolean everywhere =
            each.stream()
                .allMatch(
                    gaps ->
                        gaps.stream()
                            .anyMatch(
                                it ->
                                    it.check() == gap.check()
                                        && (it.part() == null || it.part().equals(gap.part()))));
        if (everywhere || jobs.get(i).probe().gaps().contains(gap)) {
          all.add(gap);
        } else if (gap.check() != Check.OBJECT_REUSE) {
          all.add(
              new Gap(
                  gap.check(),
                  (gap.part() == null ? "" : gap.part() + " ") + "for job " + (i + 1),
                  gap.reason()));
        }
      }
    }
    return List.copyOf(all);
  }

  static List<Gap> noRestore(String reason) {
    return List.of(new Gap(Check.RECOVERY, reason), new Gap(Check.UPGRADE, reason));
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

  private static List<Gap> of(WatchedJob job) {
    JobProbe probe = job.probe();
    JobPlan plan = probe.plan();
    List<Gap> gaps = new ArrayList<>(probe.gaps());
    if (job.current().failedOver()) {
      gaps.addAll(noRestore(RESTARTS));
      gaps.add(new Gap(Check.ORDERING, RESTARTS));
    }
    if (probe.request().observed() != null) {
      return gaps;
    }
    if (plan.isBatch()) {
      Stream.of(
              Check.LATE_EVENTS,
              Check.STATE_GROWTH,
              Check.STALLED_WATERMARK,
              Check.STATE_BACKEND,
              Check.ORDERING)
          .forEach(check -> gaps.add(new Gap(check, "the job runs in batch mode")));
    }
    if (probe.request().settings().depth() == Depth.QUICK
        && !probe.request().settings().storeBaselines()) {
      return gaps;
    }
    String noRestore =
        job.emitted() == 0 && !plan.isScripted() ? "the job read no input" : whyNoRestore(plan);
    if (noRestore != null) {
      gaps.addAll(noRestore(noRestore));
    }
    for (Condition.Rescale rescale : List.of(Condition.Rescale.HIGHER, Condition.Rescale.LOWER)) {
      String reason = noRestore != null ? null : whyNoRescale(job, rescale, job.crashes().pinned());
      if (reason != null) {
        gaps.add(new Gap(Check.RECOVERY, rescale.phrase(), reason));
      }
    }
    if (!HAS_ROCKSDB) {
      gaps.add(
          new Gap(Check.STATE_BACKEND, "flink-statebackend-rocksdb is not on the test classpath"));
    }
    if (!job.reusesObjects()) {
      gaps.add(new Gap(Check.OBJECT_REUSE, "the job does not turn object reuse on"));
    }
    if (plan.isScripted() || !job.finished()) {
      gaps.add(
          new Gap(
              Check.ORDERING,
              plan.isScripted()
                  ? "the script fixes the order of arrival"
                  : "the job's input does not end"));
    }
    return gaps;
  }
}
