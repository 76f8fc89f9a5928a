package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.replay.copy.CopyPlan;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.observation.GrowthTried;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.List;

/** Finds out which states level off when the test's input goes on for ever. */
final class GrowthTrial implements ReplayTrial {
  // At quick depth the input is grown only to make sure of what an input of this length suggests.
  private static final int LONG_INPUT = 50;

  @Override
  public Check check() {
    return Check.STATE_GROWTH;
  }

  @Override
  public boolean applies(JobProbe job, Job observed) {
    if (job.request().settings().depth() != Depth.QUICK) {
      return true;
    }
    List<Operator> growing = observed.operators().stream().filter(GrowthTrial::wasGrowing).toList();
    if (growing.stream().anyMatch(it -> it.recordsIn() >= LONG_INPUT)) {
      return true;
    }
    growing.forEach(it -> {
      job.report(new GrowthTried(it.label(), false));
      job.report(
          Replay.omission(
              check(),
              it.label(),
              Omission.Cause.INCONCLUSIVE,
              "its input is too short to tell, and quick depth does not grow it"));
    });
    return false;
  }

  @Override
  public List<Omission> leftOut(CopyPlan plan) {
    return Replay.uncopiedWithState(check(), plan);
  }

  @Override
  public void run(Replay replay) throws Exception {
    List<Original> keepers = replay.plan.originals().stream().filter(Original::canKeep).toList();
    if (replay.input.arrivals().isEmpty()) {
      keepers.forEach(it ->
          replay.omit(check(), it.label(), Omission.Cause.INCONCLUSIVE, "no record reached it"));
    } else if (!keepers.isEmpty()) {
      new GrowthSearch(replay, keepers).run();
    }
  }

  /** Whether some state of an operator grew over the second half of the observed run. */
  static boolean wasGrowing(Operator operator) {
    return operator.states().stream()
        .filter(state -> state.unreleased().entries() > 0)
        .flatMap(state -> state.curves().stream())
        .anyMatch(curve -> {
          StateHistory.Sample last = curve.get(curve.size() - 1);
          return last.size().bytes()
              > 1.1 * StateHistory.sizeAt(curve, last.events() / 2.0).bytes();
        });
  }
}
