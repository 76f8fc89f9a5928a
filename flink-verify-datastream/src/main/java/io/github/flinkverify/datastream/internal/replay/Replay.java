package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.RecordParts;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.copy.CopyPlan;
import io.github.flinkverify.datastream.internal.replay.copy.Harness;
import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorLog;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.TestInput;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Thrown;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperatorFactory;
import org.jspecify.annotations.Nullable;

/** The copies of one job and its observed input, for the trials that are made on them. */
final class Replay {
  private static final int FRAMES = 4;

  final Harness harness;
  final CopyPlan plan;
  final TestInput input;
  final Settings settings;
  final Job observed;
  private final Results results;

  /** What the trials add to the observation of a job. */
  record Results(List<Evidence> evidence, List<Omission> omissions) {
    Results() {
      this(new CopyOnWriteArrayList<>(), new CopyOnWriteArrayList<>());
    }
  }

  Replay(Harness harness, CopyPlan plan, Job observed, Results results) throws Exception {
    this.harness = harness;
    this.plan = plan;
    this.observed = observed;
    this.results = results;
    input = new TestInput(harness, plan);
    settings = plan.job().request().settings();
  }

  JobCopy open(Collection<Original> wanted) throws Exception {
    return input.open(harness, wanted);
  }

  /** What earlier trials have reported, of one kind. */
  <E extends Evidence> List<E> reported(Class<E> kind) {
    return results.evidence().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  void report(Evidence evidence) {
    results.evidence().add(evidence);
  }

  /** Lists a check as not made for one operator. */
  void omit(Check check, String operator, Omission.Cause cause, String reason) {
    results.omissions().add(omission(check, operator, cause, reason));
  }

  static Omission omission(Check check, String operator, Omission.Cause cause, String reason) {
    return new Omission(check.id(), "for \"" + operator + "\"", cause, reason);
  }

  /** The omissions for the operators that have state and no copy. */
  static List<Omission> uncopiedWithState(Check check, CopyPlan plan) {
    List<Omission> omissions = new ArrayList<>();
    for (Node node : plan.job().plan().nodes()) {
      String reason = plan.whyNot(node);
      // An async operator's state is its open requests, which its capacity limits.
      if (reason != null
          && !(node.factory() instanceof AsyncWaitOperatorFactory)
          && plan.logs(node).stream().anyMatch(OperatorLog::isStateful)) {
        omissions.add(omission(check, node.label(), Omission.Cause.UNSUPPORTED, reason));
      }
    }
    return omissions;
  }

  /** Notes what was tried at an operator, which a check needs in order to pass. */
  void tried(Check check, String operator, String what) {
    report(new Evidence.Applied(operator, check.id(), "on a copy", what));
  }

  /** What a copy threw, as findings show it. Its message can hold a record. */
  static Thrown thrown(Throwable failure, Settings settings) {
    Throwable root = Words.rootCause(failure);
    return new Thrown(
        settings.sampleLength() == 0 ? root.getClass().getName() : Words.cut(root.toString(), 300),
        Stream.of(root.getStackTrace())
            .takeWhile(
                frame -> !frame.getClassName().startsWith(Replay.class.getPackageName() + ".copy"))
            .limit(FRAMES)
            .map(String::valueOf)
            .toList());
  }

  /** A record as findings show it. */
  String text(@Nullable Object record) {
    return settings.sample(
        new Object() {
          @Override
          public String toString() {
            return RecordParts.text(record);
          }
        });
  }
}
