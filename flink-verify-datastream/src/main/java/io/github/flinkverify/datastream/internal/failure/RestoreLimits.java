package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.KafkaConnector;
import io.github.flinkverify.datastream.internal.flink.SourceFunctions;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobObserver;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;

/** Which failures a job can be put through, and why not the others. */
public final class RestoreLimits {
  static final String ALL_FIXED = "each operator's parallelism is fixed";

  private final SubmittedJob job;
  private final JobPlan plan;
  private final int number;

  /** The limits of the job that a test starts after {@code number} others. */
  public RestoreLimits(SubmittedJob job, int number) {
    this.job = job;
    this.plan = job.probe().plan();
    this.number = number;
  }

  /** The omissions of all the checks that need a restore. */
  public static List<Omission> noRestore(Omission.Cause cause, String reason) {
    return Stream.of(Check.RECOVERY, Check.UPGRADE, Check.RESOURCE_LEAK)
        .map(check -> new Omission(check.id(), null, cause, reason))
        .toList();
  }

  /** Why the job cannot be restored at all, or nothing if it can. */
  public List<Omission> againstRestore() {
    if (plan.isBatch()) {
      return noRestore(Omission.Cause.INAPPLICABLE, "the job runs in batch mode");
    }
    if (plan.isIterative() || plan.restoresOwnSavepoint()) {
      return noRestore(
          Omission.Cause.UNSUPPORTED,
          plan.isIterative()
              ? "an iteration cannot be checkpointed"
              : "the job starts from a savepoint of the test's");
    }
    return plan.nodes().stream()
        .filter(node ->
            node.role() == Node.Role.SOURCE_FUNCTION
                && node.parallelism() > 1
                && SourceFunctions.readsInputFormat(node.source()))
        .findFirst()
        .map(node ->
            noRestore(
                Omission.Cause.UNSUPPORTED,
                "the input format of \""
                    + node.label()
                    + "\" stores no position, and its instances race for splits"))
        .orElse(List.of());
  }

  /** Why a job that can be restored cannot have one crash, if it cannot. */
  public Optional<Omission> against(Condition.Crash crash) {
    Optional<Omission> omission =
        crash.kind().isEarly()
            ? againstEarly(crash.kind())
            : crash.rescale() == Condition.Rescale.SAME
                ? Optional.empty()
                : againstRescale(crash.rescale());
    return omission.map(it -> it.of(crash.part()));
  }

  /** Whether the job's output may be taken back, so that records can be replayed. */
  public boolean replays() {
    List<Node> ends =
        plan.sinks().stream()
            .filter(node -> !(node.factory() instanceof CollectSinkOperatorFactory))
            .toList();
    return job.probe().request().exactlyOnce()
        || (!ends.isEmpty()
            && ends.stream().allMatch(end -> end.role() == Node.Role.COLLECTOR || commits(end)));
  }

  /** Whether a sink shows what it has written only when a checkpoint commits it. */
  public static boolean commits(Node node) {
    return Graphs.commits(Graphs.sink(node.factory()));
  }

  /** The user's operators that may flush or commit at a checkpoint. */
  public List<Node> actingOnCheckpoints() {
    return plan.nodes().stream()
        .filter(node -> !node.isSource() && node.runsUsersCode())
        .filter(node -> {
          Object code = Graphs.sink(node.factory());
          return code == null || code instanceof CheckpointListener || commits(node);
        })
        .toList();
  }

  /** Whether such an operator hands what it flushes to another task. */
  boolean flushesBeforeItsLastTasks() {
    return actingOnCheckpoints().stream()
        .anyMatch(node -> !node.vertex().getProducedDataSets().isEmpty());
  }

  /** The layout to restore the quiet job at, given what its sources have shown by now. */
  Layout rescaledNow(Condition.Rescale rescale) {
    int parallelism = rescale.apply(plan.parallelism());
    return Layout.rescaled(
        plan,
        parallelism,
        pinned()
            .or(job.probe().standIns()::standsInFor)
            .or(node -> wouldStarve(node, parallelism)));
  }

  private Optional<Omission> againstEarly(Condition.Crash.Kind kind) {
    boolean writes =
        replays() && plan.sinks().stream().anyMatch(sink -> sink.role() != Node.Role.COLLECTOR);
    List<Node> reading =
        plan.nodes().stream().filter(node -> node.isSource() && !node.isFed()).toList();
    boolean fed = plan.nodes().stream().anyMatch(Node::isFed);
    if (fed && !reading.isEmpty()) {
      return inapplicable(
          "what the job's own sources emit before the first step cannot be taken back");
    }
    if (reading.stream()
        .map(node -> KafkaConnector.clientProperties(node.factory()))
        .anyMatch(
            client -> client != null && "latest".equals(client.getProperty("auto.offset.reset")))) {
      return inapplicable("a source that starts at the latest offset has nothing to go back to");
    }
    boolean worthIt = writes || (kind == Condition.Crash.Kind.EARLY_TASK_FAILURE && !fed);
    return worthIt
        ? Optional.empty()
        : inapplicable("no sink of the job's can take back what it has written");
  }

  private Optional<Omission> againstRescale(Condition.Rescale rescale) {
    if (plan.parallelism() == 1) {
      return inapplicable("the job runs at parallelism 1");
    }
    Layout layout = Layout.rescaled(plan, rescale.apply(plan.parallelism()), pinned());
    if (!layout.isRescaled()) {
      return inapplicable(ALL_FIXED);
    }
    return layout.slots() > job.freeSlots()
        ? Optional.of(Omission.unsupported(Check.RECOVERY, "the cluster has no spare slots"))
        : Optional.empty();
  }

  // With stragglers, what is late depends on how the records are spread over the watermark
  // generators.
  private Predicate<Node> pinned() {
    Observation observed = job.probe().request().observed();
    Stream<Disorder> disorders =
        observed == null
            ? JobObserver.disorders(job.probe())
            : observed.jobs().stream()
                .skip(number)
                .limit(1)
                .flatMap(it -> it.operators().stream())
                .map(Operator::lateness)
                .filter(Objects::nonNull)
                .map(Lateness::disorder);
    return disorders.anyMatch(Disorder::hasStragglers) ? Node::isOrigin : node -> false;
  }

  // A reader with no partition holds the watermark back. That would be our doing, not the job's.
  private boolean wouldStarve(Node node, int parallelism) {
    return node.role() == Node.Role.SOURCE
        && !node.isBounded()
        && parallelism > node.parallelism()
        && plan.nodes().stream().anyMatch(plan::isTimed)
        && job.current().instances(node).stream().mapToLong(OperatorProbe::splits).sum()
            < parallelism;
  }

  private static Optional<Omission> inapplicable(String reason) {
    return Optional.of(Omission.inapplicable(Check.RECOVERY, reason));
  }
}
