package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.spi.RunRequest;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.jspecify.annotations.Nullable;

/**
 * The steps that wait to be executed in an environment that outlives a run. Each further run of a
 * test finds them as its first did, and the next test as that first run left them.
 */
final class PendingSteps {
  private final List<Transformation<?>> steps;
  private @Nullable List<Transformation<?>> beforeFirstRun;
  private @Nullable List<Transformation<?>> afterFirstRun;

  PendingSteps(List<Transformation<?>> steps) {
    this.steps = steps;
  }

  /** The environment goes on to a run or, given null, to code outside any. */
  void moveTo(@Nullable RunRequest run) {
    if (run != null && run.observed() != null) {
      if (beforeFirstRun != null) {
        afterFirstRun = afterFirstRun == null ? List.copyOf(steps) : afterFirstRun;
        replaceWith(beforeFirstRun);
      }
      return;
    }
    if (afterFirstRun != null) {
      replaceWith(afterFirstRun);
      afterFirstRun = null;
    }
    beforeFirstRun = List.copyOf(steps);
  }

  private void replaceWith(List<Transformation<?>> earlier) {
    steps.clear();
    steps.addAll(earlier);
  }
}
