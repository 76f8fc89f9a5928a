package io.github.flinkverify.internal.check.ordering;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.blame.Blame;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import java.util.Optional;

/** Results that depend on an order of arrival that the job's watermarks leave open. */
public final class Ordering implements ConditionChecker {
  static final String FIX =
      "buffer events in state and handle them from an event-time timer, or handle each order of arrival.";

  @Override
  public String id() {
    return Check.ORDERING.id();
  }

  @Override
  public Result tryConditions(ObservedTest test) {
    return new Search(test).run();
  }

  @Override
  public Optional<Finding> explainFailure(ObservedTest test) {
    return test.passesOnlyUnder(id(), Condition.PLAIN.with(Condition.Change.UNPACED))
        .map(broke ->
            Blame.of(
                Check.ORDERING,
                "The test fails when its inputs take turns and a watermark follows each record, and passes when they are left to race. Production can have either.",
                test,
                broke,
                FIX));
  }
}
