package io.github.flinkverify.internal.check.parallelism;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.blame.Blame;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Optional;

/** Results that are right only at parallelism 1. The observed run is this check's condition. */
public final class Parallelism implements ConditionChecker {
  @Override
  public String id() {
    return Check.PARALLELISM.id();
  }

  @Override
  public Result tryConditions(ObservedTest test) {
    List<Operator> parallel =
        test.observation().operators().stream().filter(it -> it.parallelism() > 1).toList();
    return parallel.isEmpty()
        ? Result.notRun(Omission.inconclusive(Check.PARALLELISM, "the test runs at parallelism 1"))
        : Result.passed(
            Words.count(parallel.size(), "operator")
                + " in parallel, among "
                + Result.operatorsOf(test.observation()));
  }

  @Override
  public Optional<Finding> explainFailure(ObservedTest test) {
    if (test.parallelism() == 1) {
      return Optional.empty();
    }
    return test.passesOnlyUnder(id(), Condition.PLAIN.with(Condition.Change.SERIAL))
        .map(broke ->
            Blame.of(
                Check.PARALLELISM,
                "The test fails at parallelism " + test.parallelism() + ", and passes at 1.",
                test,
                broke,
                "key the stream so that related records meet in one instance and stay in order, and keep what they share in keyed state. If only the test expects one order of output, relax that."));
  }
}
