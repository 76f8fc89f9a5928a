package io.github.flinkverify.spi;

import java.util.Optional;

/**
 * A check that runs a test again under a {@link Condition}. These come after all other checks, and
 * are made only while the test passes and has no error.
 */
public interface ConditionChecker extends Checker {
  /** Tries its conditions on a test that has passed so far. */
  Result tryConditions(ObservedTest test);

  /**
   * For a test that failed with no finding, at any depth: the finding, if this check can tell why.
   */
  default Optional<Finding> explainFailure(ObservedTest test) {
    return Optional.empty();
  }

  @Override
  default Result check(ObservedTest test) {
    return test.obstacle(id()).map(Result::notRun).orElseGet(() -> tryConditions(test));
  }
}
