package io.github.flinkverify.spi;

import io.github.flinkverify.spi.observation.Omission;

/** What came of trying a test under a condition. */
public sealed interface ConditionOutcome {
  /** The test passed. What the run has as {@code Evidence.Applied} says how much that proves. */
  record Held(FinishedRun run) implements ConditionOutcome {}

  /** The test passes one way and fails the other, repeatably. */
  record Broke(FinishedRun passing, FinishedRun failing) implements ConditionOutcome {}

  /** Nothing can be concluded. */
  record Unproven(Omission omission) implements ConditionOutcome {}
}
