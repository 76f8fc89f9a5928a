package io.github.flinkverify.datastream.checks;

import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import java.util.List;

/** An operator that emits more than a thousand records for each that it reads. */
public final class FanOut implements Checker {

  @Override
  public String id() {
    return "fan-out";
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    if (run.operators().stream().allMatch(operator -> operator.recordsIn() == 0)) {
      return Result.notRun(
          new Omission(id(), null, Omission.Cause.INAPPLICABLE, "no operator read a record"));
    }
    List<Finding> findings =
        run.operators().stream()
            .filter(it -> it.recordsIn() > 0 && it.recordsOut() > 1_000 * it.recordsIn())
            .map(this::finding)
            .toList();
    return Result.passed(Result.operatorsOf(run)).with(findings);
  }

  private Finding finding(Operator operator) {
    String message =
        operator.recordsIn()
            + " records became "
            + operator.recordsOut()
            + ".\nFix: aggregate before emitting.";
    return new Finding(id(), Severity.ERROR, operator.label(), operator.recordsOut(), message);
  }
}
