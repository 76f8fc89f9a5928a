package io.github.flinkverify.internal.check.objectreuse;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.blame.Blame;
import io.github.flinkverify.internal.check.blame.Proof;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Operator;
import java.util.List;
import java.util.Optional;

/** Records that are changed behind an operator's back when Flink hands them on without copying. */
public final class ObjectReuse implements ConditionChecker {
  private static final Condition OTHER = Condition.PLAIN.with(Condition.Change.OTHER_OBJECT_REUSE);
  private static final String FIX =
      "do not change or keep a record that was received or emitted: make a copy.";

  @Override
  public String id() {
    return Check.OBJECT_REUSE.id();
  }

  @Override
  public Result tryConditions(ObservedTest test) {
    if (isOn(test)) {
      return Result.passed(
          "with the job's own object reuse: " + Result.operatorsOf(test.observation()));
    }
    List<Operator> operators = test.observation().operators();
    if (!operators.isEmpty()
        && operators.stream().allMatch(it -> it.examinedFor().contains(id()))) {
      return Result.passed(
          "no chain hands a record to code that could change or keep it, in "
              + Result.operatorsOf(test.observation()));
    }
    ConditionOutcome outcome = test.tryUnder(id(), OTHER);
    if (outcome instanceof ConditionOutcome.Broke broke) {
      Finding finding =
          Blame.of(
              Check.OBJECT_REUSE,
              "The job leaves object reuse off, and the test fails when it is on, as many clusters have it.",
              test,
              broke,
              FIX);
      return Result.failed(
          List.of(
              new Finding(id(), Severity.WARNING, finding.operator(), 1, finding.message())
                  .shownBy(Blame.rerun(test, broke))));
    }
    return Proof.of(Check.OBJECT_REUSE, test, OTHER, outcome);
  }

  @Override
  public Optional<Finding> explainFailure(ObservedTest test) {
    return !isOn(test)
        ? Optional.empty()
        : test.passesOnlyUnder(id(), OTHER)
            .map(broke ->
                Blame.of(
                    Check.OBJECT_REUSE,
                    "The test fails with object reuse on, and passes with it off.",
                    test,
                    broke,
                    FIX + " Or leave object reuse off."));
  }

  private boolean isOn(ObservedTest test) {
    return !test.observation().applied(id()).isEmpty();
  }
}
