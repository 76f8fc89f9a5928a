package io.github.flinkverify.spi;

import io.github.flinkverify.spi.observation.Observation;
import org.jspecify.annotations.Nullable;

/**
 * How to run a test once.
 *
 * @param test a name for the test that is the same in every run and build
 * @param parallelism the parallelism to start its jobs with
 * @param parallelismChosen whether the test itself asked for its parallelism
 * @param exactlyOnce whether the test expects no duplicates from a replay
 * @param observed the test's first run, or null if this is that run
 */
public record RunRequest(
    Settings settings,
    String test,
    int parallelism,
    boolean parallelismChosen,
    boolean exactlyOnce,
    Condition condition,
    @Nullable Observation observed) {

  /** How many records the job at this index read in the observed run, or 0 if that is unknown. */
  public long observedInput(int job) {
    return observed == null || job >= observed.jobs().size()
        ? 0
        : observed.jobs().get(job).inputRecords();
  }
}
