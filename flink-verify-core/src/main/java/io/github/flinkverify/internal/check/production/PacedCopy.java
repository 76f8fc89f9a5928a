package io.github.flinkverify.internal.check.production;

import io.github.flinkverify.spi.observation.StateHistory;
import java.util.Map;

/**
 * A copy of one operator, to which an engine can send the test's input again and again at any pace.
 */
public interface PacedCopy {

  /** Which values are new in each repeat, besides the times. */
  enum Fresh {
    NO_IDS,
    /** Those of orders, events and the like. */
    PASSING_IDS,
    /** Also those of users and the like. */
    ALL_IDS
  }

  /**
   * The most that one state held, from the first quarter of a run to its middle and from there to
   * its end.
   */
  record Peaks(StateHistory.Size early, StateHistory.Size late) {}

  /** The repeats in each run. */
  int repeats();

  /**
   * The time from the start of a repeat to its end. Repeats that start sooner after each other
   * overlap.
   */
  long repeatMillis();

  /** Whether the input has any ids of users and the like. */
  boolean hasLastingIds();

  /**
   * Runs a new copy, with so long between the starts of two repeats, and gives each state by its
   * name.
   */
  Map<String, Peaks> run(double everyMillis, Fresh fresh) throws Exception;
}
