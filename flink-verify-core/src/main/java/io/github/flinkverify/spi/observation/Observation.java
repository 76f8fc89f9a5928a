package io.github.flinkverify.spi.observation;

import java.util.List;
import java.util.stream.Stream;

/**
 * One run of one test.
 *
 * @param jobs the jobs it ran, in the order of their start
 * @param omissions the checks and conditions that could not be applied to it
 * @param notices what the user should know about how it ran
 */
public record Observation(List<Job> jobs, List<Omission> omissions, List<String> notices) {

  /** A run in which no job started. */
  public static final Observation NONE = new Observation(List.of(), List.of(), List.of());

  /** This run together with what another engine saw of it. */
  public Observation plus(Observation other) {
    return new Observation(
        Stream.concat(jobs.stream(), other.jobs.stream()).toList(),
        Stream.concat(omissions.stream(), other.omissions.stream()).toList(),
        Stream.concat(notices.stream(), other.notices.stream()).toList());
  }

  /** The operators of every job, upstream first. */
  public List<Operator> operators() {
    return jobs.stream().flatMap(job -> job.operators().stream()).toList();
  }

  /** Every job's evidence of one kind. */
  public <E extends Evidence> List<E> evidence(Class<E> kind) {
    return jobs.stream()
        .flatMap(job -> job.evidence().stream())
        .filter(kind::isInstance)
        .map(kind::cast)
        .distinct()
        .toList();
  }
}
