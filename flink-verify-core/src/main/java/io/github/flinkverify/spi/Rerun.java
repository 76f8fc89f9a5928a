package io.github.flinkverify.spi;

import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.SinkInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The run that showed a finding, in more detail than a message has room for.
 *
 * @param jobs its jobs, with the failures that they met as their only evidence
 * @param sinks those that got other records than in a run that passed
 * @param failure the whole message of the assertion or exception, or null if the test passed
 */
public record Rerun(List<Job> jobs, List<Rerun.Sink> sinks, @Nullable String failure) {

  /**
   * How what reached one sink changed.
   *
   * @param before the count of its records in the run that passed
   * @param after their count in this run
   */
  public record Sink(
      String operator, long before, long after, Records lost, Records doubled, Records added) {}

  /** How many records there are of one kind, and the first of them. */
  public record Records(long count, List<SinkInput.Copies> first) {}
}
