package io.github.flinkverify.spi;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one check concluded about one test. There is no way to pass without saying what was covered.
 */
public final class Result {
  private static final int OPERATORS_NAMED = 6;

  private final @Nullable String coverage;
  private final List<Finding> findings;
  private final List<Omission> omissions;

  private Result(@Nullable String coverage, List<Finding> findings, List<Omission> omissions) {
    this.coverage = coverage;
    this.findings = List.copyOf(findings);
    this.omissions = List.copyOf(omissions);
  }

  /**
   * The check found no error in what {@code coverage} names, such as "3 operators, over 40
   * records".
   */
  public static Result passed(String coverage) {
    if (coverage.isBlank()) {
      throw new IllegalArgumentException("A check that passes must say what it covered.");
    }
    return new Result(coverage, List.of(), List.of());
  }

  /** The check found a fault. */
  public static Result failed(List<Finding> findings) {
    return passed("as far as its findings").with(findings);
  }

  /** The check could not be made, or proves nothing. */
  public static Result notRun(Omission omission) {
    return new Result(null, List.of(), List.of(omission.of(null)));
  }

  /**
   * The result of a check that judges each operator of a run. It passes only if the engine vouches
   * for every operator, and has left nothing out that could apply.
   */
  public static Result ofOperators(String check, Observation run, List<Finding> findings) {
    List<Omission> omissions = new ArrayList<>(run.omissions(check));
    if (omissions.stream()
        .allMatch(it -> it.part() != null && it.cause() == Omission.Cause.INAPPLICABLE)) {
      run.operators().stream()
          .filter(operator -> !operator.examinedFor().contains(check))
          .forEach(operator ->
              omissions.add(
                  new Omission(
                      check,
                      "for \"" + operator.label() + "\"",
                      Omission.Cause.UNSUPPORTED,
                      "flink-verify does not know this kind of operator")));
    }
    boolean whole =
        omissions.stream()
            .allMatch(it -> it.part() != null && it.cause() == Omission.Cause.INAPPLICABLE);
    return new Result(whole ? operatorsOf(run) : null, findings, omissions);
  }

  /**
   * The result of a check that an engine makes on copies of the operators that it concerns. It
   * covers what the engine reports as {@code Evidence.Applied}.
   *
   * @param whyNone why it does not apply, if the engine tried nothing and left nothing out
   */
  public static Result ofTried(
      String check, Observation run, List<Finding> findings, String whyNone) {
    List<Omission> omissions = run.omissions(check);
    String tried =
        run.applied(check).stream()
            .map(Evidence.Applied::description)
            .distinct()
            .collect(joining(", "));
    if (tried.isEmpty() && omissions.isEmpty()) {
      return notRun(new Omission(check, null, Omission.Cause.INAPPLICABLE, whyNone));
    }
    return new Result(omissions.isEmpty() ? tried : null, findings, omissions);
  }

  /** Names a run's operators and counts its input. */
  public static String operatorsOf(Observation run) {
    List<Operator> operators = run.operators();
    int more = operators.size() - OPERATORS_NAMED;
    return operators.stream()
            .limit(OPERATORS_NAMED)
            .map(it -> "\"" + it.label() + "\"")
            .collect(joining(", "))
        + (more > 0 ? " and " + Words.count(more, "more operator") : "")
        + (operators.isEmpty() ? "" : ", over ")
        + Words.count(run.jobs().stream().mapToLong(Job::inputRecords).sum(), "record");
  }

  /** The same with further findings. An error among them fails the check. */
  public Result with(List<Finding> more) {
    return new Result(
        coverage, Stream.concat(findings.stream(), more.stream()).toList(), omissions);
  }

  /** The same, with parts of the check that were left out. */
  public Result without(Collection<Omission> parts) {
    return new Result(
        coverage, findings, Stream.concat(omissions.stream(), parts.stream()).distinct().toList());
  }

  /** The same, with a part left out that it cannot pass without. */
  public Result lacking(Omission part) {
    return new Result(null, findings, omissions).without(List.of(part));
  }

  /** What it looked at, or null if it was not run. */
  public @Nullable String coverage() {
    return coverage;
  }

  public List<Finding> findings() {
    return findings;
  }

  public List<Omission> omissions() {
    return omissions;
  }
}
