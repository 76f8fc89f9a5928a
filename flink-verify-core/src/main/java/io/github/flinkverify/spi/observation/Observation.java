package io.github.flinkverify.spi.observation;

import java.util.List;
import java.util.stream.Stream;

/**
 * One run of one test.
 *
 * @param jobs the jobs it ran, in the order of their start
 * @param omissions the checks and conditions that could not be applied to it
 * @param notices what the user should know about how it ran
 * @param sinks what reached the sinks of those jobs, if the engine kept it
 */
public record Observation(
    List<Job> jobs, List<Omission> omissions, List<String> notices, List<SinkInput> sinks) {
  /** A run in which no job started. */
  public static final Observation NONE = new Observation(List.of(), List.of(), List.of());

  /** A run of which the sinks' records were not kept. */
  public Observation(List<Job> jobs, List<Omission> omissions, List<String> notices) {
    this(jobs, omissions, notices, List.of());
  }

  /** This run together with what another engine saw of it. */
  public Observation plus(Observation other) {
    return new Observation(
        both(jobs, other.jobs),
        both(omissions, other.omissions),
        both(notices, other.notices),
        both(sinks, other.sinks));
  }

  /** Whether no job started, and nothing kept one from being seen. */
  public boolean isEmpty() {
    return jobs.isEmpty() && omissions.isEmpty();
  }

  /** The operators of every job, upstream first. */
  public List<Operator> operators() {
    return jobs.stream().flatMap(job -> job.operators().stream()).toList();
  }

  /** The input of its longest job. */
  public long longestInput() {
    return jobs.stream().mapToLong(Job::inputRecords).max().orElse(0);
  }

  /** What was left out of one check. */
  public List<Omission> omissions(String check) {
    return omissions.stream().filter(it -> it.concerns(check)).distinct().toList();
  }

  /** The parts of one check's condition that took effect. */
  public List<Evidence.Applied> applied(String check) {
    return evidence(Evidence.Applied.class).stream()
        .filter(it -> it.check().equals(check))
        .toList();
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

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
