package io.github.flinkverify.datastream.internal.replay;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Lead;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Restores the job after each record of a short input in turn. A restore that changes the output is
 * a lead.
 */
final class CrashTrial implements ReplayTrial {
  private static final int MOST_LEADS = 3;

  @Override
  public Check check() {
    return Check.RECOVERY;
  }

  @Override
  public boolean applies(JobProbe job, Job observed) {
    return ReplayTrial.super.applies(job, observed) && Outputs.isShort(observed);
  }

  @Override
  public void run(Replay replay) throws Exception {
    // What is only in Flink's state comes back whole.
    if (replay.plan.originals().stream()
        .noneMatch(it ->
            it.hasChangingFields()
                || (it.has(Behaviour.Trait.USER_CODE) && it.log().hasListState()))) {
      return;
    }
    Outputs outputs = new Outputs(replay);
    int records = replay.input.arrivals().size();
    Map<Outputs.Digest, Integer> byOutput = new LinkedHashMap<>();
    for (int position = 1; position < records; position++) {
      int before = position;
      outputs
          .changedBy(job -> {
            for (int i = 0; i < records; i++) {
              if (i == before) {
                job.restore(false);
              }
              replay.input.send(job, i);
            }
          })
          .ifPresent(output -> byOutput.putIfAbsent(output, before));
    }
    if (byOutput.isEmpty() && outputs.showsEveryChange()) {
      replay
          .plan
          .originals()
          .forEach(it -> replay.report(new Evidence.UnchangedByRestores(it.label())));
    }
    byOutput.keySet().stream()
        .sorted(comparing(outputs::keepsCount))
        .limit(MOST_LEADS)
        .map(byOutput::get)
        .forEach(before ->
            replay.report(
                new Lead(
                    "",
                    check().id(),
                    Condition.PLAIN.withCrashes(
                        List.of(
                            new Condition.Crash(
                                Condition.Crash.Kind.DEATH, (double) before / records))))));
  }
}
