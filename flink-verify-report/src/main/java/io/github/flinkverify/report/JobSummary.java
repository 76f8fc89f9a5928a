package io.github.flinkverify.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One job, however many tests ran it, and what those tests verified of it. */
final class JobSummary {
  private final JobView job;
  private final List<JobView> runs = new ArrayList<>();
  private final List<TestChecks> tests = new ArrayList<>();

  private JobSummary(JobView job) {
    this.job = job;
  }

  /** Two runs are of one job if they have the same name, graph and functions. */
  static List<JobSummary> of(List<TestChecks> tests) {
    Map<Object, JobSummary> jobs = new LinkedHashMap<>();
    for (TestChecks test : tests) {
      for (JobView job : test.place().test().jobs()) {
        List<?> graph =
            job.operators().stream()
                .map(it -> Arrays.asList(it.label(), it.name(), it.inputs(), it.location()))
                .toList();
        JobSummary summary =
            jobs.computeIfAbsent(List.of(job.name(), graph), _ -> new JobSummary(job));
        summary.runs.add(job);
        summary.tests.add(test);
      }
    }
    return List.copyOf(jobs.values());
  }

  String name() {
    return job.name();
  }

  /** What tells it from the other jobs that the engine gave its default name. */
  String outline() {
    return job.operators().stream()
        .filter(it -> !it.label().equals(it.name()) || it.location() != null)
        .map(it -> it.label() + (it.location() == null ? "" : " (" + it.location() + ")"))
        .limit(3)
        .collect(joining(", "));
  }

  List<Place> places() {
    Map<String, Place> once = new LinkedHashMap<>();
    tests.forEach(test -> once.put(test.place().anchor(), test.place()));
    return List.copyOf(once.values());
  }

  List<String> failed() {
    return checks(kind -> kind == Standing.Kind.FAILED);
  }

  /** The checks that passed whole in some test, and failed in none. */
  List<String> passed() {
    List<String> failed = failed();
    return checks(kind -> kind == Standing.Kind.PASSED).stream()
        .filter(check -> !failed.contains(check))
        .toList();
  }

  /** The checks that apply, and that no test saw through. */
  List<String> unchecked() {
    List<String> settled =
        checks(kind -> kind == Standing.Kind.PASSED || kind == Standing.Kind.FAILED);
    return checks(Standing.Kind::isGap).stream().filter(it -> !settled.contains(it)).toList();
  }

  List<OperatorRow> operators() {
    return IntStream.range(0, job.operators().size()).mapToObj(this::operator).toList();
  }

  private OperatorRow operator(int position) {
    JobView.Node node = job.operators().get(position);
    Set<String> verified = new LinkedHashSet<>();
    Set<Tag> found = new LinkedHashSet<>();
    Map<String, Report.Condition> missed = new LinkedHashMap<>();
    for (int run = 0; run < runs.size(); run++) {
      Report.Test test = tests.get(run).place().test();
      List<String> examined =
          requireNonNullElse(runs.get(run).operators().get(position).examinedFor(), List.of());
      List<Report.Condition> gaps =
          test.conditions().stream().filter(it -> it.isGap() && it.names(node.label())).toList();
      gaps.forEach(gap -> missed.putIfAbsent(gap.name(), gap));
      test.conditions().stream()
          .filter(Report.Condition::ran)
          .map(Report.Condition::name)
          .filter(examined::contains)
          .filter(check -> gaps.stream().noneMatch(gap -> gap.name().equals(check)))
          .forEach(verified::add);
      test.findings().stream()
          .filter(it -> node.label().equals(it.operator()))
          .forEach(it -> found.add(new Tag(it.check(), it.severity())));
      test.allowed().stream()
          .filter(it -> node.label().equals(it.operator()))
          .forEach(it -> found.add(new Tag(it.check(), "allowed")));
    }
    missed.keySet().removeAll(verified);
    found.forEach(tag -> verified.remove(tag.check()));
    return new OperatorRow(
        node.label(),
        node.location(),
        List.copyOf(verified),
        List.copyOf(found),
        List.copyOf(missed.values()));
  }

  private List<String> checks(Predicate<Standing.Kind> which) {
    return tests.stream()
        .flatMap(test -> test.standings().stream())
        .filter(it -> which.test(it.kind()))
        .map(Standing::check)
        .distinct()
        .toList();
  }

  /**
   * One operator.
   *
   * @param verified the checks that examined it and found nothing
   * @param missed those that had to leave it out
   */
  record OperatorRow(
      String label,
      @Nullable String location,
      List<String> verified,
      List<Tag> found,
      List<Report.Condition> missed) {}

  record Tag(String check, String severity) {}
}
