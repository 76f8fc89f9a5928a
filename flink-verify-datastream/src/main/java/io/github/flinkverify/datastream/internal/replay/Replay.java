package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.RecordParts;
import io.github.flinkverify.datastream.internal.replay.copy.CopyPlan;
import io.github.flinkverify.datastream.internal.replay.copy.Harness;
import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.TestInput;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The copies of one job and its observed input, for the trials that are made on them. */
final class Replay {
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
