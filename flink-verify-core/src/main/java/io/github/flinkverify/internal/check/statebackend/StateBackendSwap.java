package io.github.flinkverify.internal.check.statebackend;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.blame.Blame;
import io.github.flinkverify.internal.check.blame.Proof;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.observation.Operator;
import java.util.List;
import java.util.Optional;

/** Results that differ between the heap and RocksDB. */
public final class StateBackendSwap implements ConditionChecker {
  private static final Condition OTHER = Condition.PLAIN.with(Condition.Change.OTHER_STATE_BACKEND);
  private static final String FIX =
      "write a state's value back with update() or put() after changing it, and do not rely on the order of a map state. The heap hands out the stored object, and RocksDB a copy.";

  @Override
  public String id() {
    return Check.STATE_BACKEND.id();
  }

  @Override
  public Result tryConditions(ObservedTest test) {
    if (holdsNoKeyedState(test)) {
      return Result.passed("no keyed state in " + Result.operatorsOf(test.observation()));
    }
    ConditionOutcome outcome = test.tryUnder(id(), OTHER);
    if (outcome instanceof ConditionOutcome.Broke broke) {
      return Result.failed(
          List.of(
              Blame.of(
                  Check.STATE_BACKEND,
                  "The test passes as it is, and fails when its state moves between the heap and RocksDB.",
                  test,
                  broke,
                  FIX)));
    }
    return Proof.of(Check.STATE_BACKEND, test, OTHER, outcome);
  }

  @Override
  public Optional<Finding> explainFailure(ObservedTest test) {
    return holdsNoKeyedState(test)
        ? Optional.empty()
        : test.passesOnlyUnder(id(), OTHER)
            .map(broke ->
                Blame.of(
                    Check.STATE_BACKEND,
                    "The test fails on its own state backend, and passes on the other of the heap and RocksDB.",
                    test,
                    broke,
                    FIX));
  }

  private boolean holdsNoKeyedState(ObservedTest test) {
    List<Operator> operators = test.observation().operators();
    return !operators.isEmpty()
        && operators.stream().allMatch(it -> it.examinedFor().contains(id()));
  }
}
