package io.github.flinkverify.spi;

import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.util.List;
import java.util.Optional;

/** A test whose first run has ended, as a check sees it. */
public interface ObservedTest {
  /** What the test declares. */
  TestCase declaration();

  Settings settings();

  /** The parallelism that its jobs started with, unless they set their own. */
  int parallelism();

  /** What the engines saw in its first run. */
  Observation observation();

  /**
   * Why a check cannot run it again: it has failed, it has an error, or the engine rules it out.
   */
  Optional<Omission> obstacle(String check);

  /** Runs it again, once. A failure of that run alone is not enough to blame anything. */
  FinishedRun run(Condition condition);

  /** A plain rerun that takes what explains a failure. It is made once. */
  FinishedRun plain();

  /** The reruns so far that passed, whichever check asked for them. */
  List<FinishedRun> passedReruns();

  /**
   * Runs a passing test under a condition. If it fails, it must also pass when simply run again and
   * then fail once more, with the condition applied faithfully, before the condition is blamed.
   */
  ConditionOutcome tryUnder(String check, Condition condition);

  /** For a failing test: the outcome if it passes under a condition, and fails again without. */
  Optional<ConditionOutcome.Broke> passesOnlyUnder(String check, Condition condition);

  /** Tells the user something about how the test ran. */
  void note(String notice);

  /** Names a setting, without its prefix, that is needed to repeat the verdict. */
  void repeatWith(String setting, String value);
}
