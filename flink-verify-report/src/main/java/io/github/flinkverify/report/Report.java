package io.github.flinkverify.report;

import static java.util.Objects.requireNonNull;

import com.google.gson.annotations.SerializedName;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code report.json}, from which every other output is made. Its text is already
 * {@linkplain SafeText#clean clean}. {@code report.schema.json} describes each field.
 */
record Report(
    int schemaVersion,
    String module,
    String depth,
    long seed,
    @Nullable Shard shard,
    String started,
    long millis,
    List<String> problems,
    List<Test> tests) {

  static final int SCHEMA_VERSION = 1;

  // The constructors here refuse a file that has lost a field.
  Report {
    requireNonNull(module, "module");
    requireNonNull(depth, "depth");
    requireNonNull(started, "started");
    problems = List.copyOf(requireNonNull(problems, "problems"));
    tests = List.copyOf(requireNonNull(tests, "tests"));
  }

  Totals totals() {
    return Totals.of(tests, problems);
  }

  enum Status {
    @SerializedName("failed")
    FAILED,
    @SerializedName("passed")
    PASSED,
    @SerializedName("skipped")
    SKIPPED
  }

  record Test(
      String className,
      String methodName,
      @Nullable String invocation,
      Status status,
      long millis,
      @Nullable Problem problem,
      List<Condition> conditions,
      List<Finding> findings,
      List<Finding> allowed,
      List<String> notices,
      String repeat,
      @Nullable Source source,
      List<JobView> jobs) {

    Test {
      requireNonNull(className, "className");
      requireNonNull(methodName, "methodName");
      requireNonNull(status, "status");
      requireNonNull(repeat, "repeat");
      conditions = List.copyOf(requireNonNull(conditions, "conditions"));
      findings = List.copyOf(requireNonNull(findings, "findings"));
      allowed = List.copyOf(requireNonNull(allowed, "allowed"));
      notices = List.copyOf(requireNonNull(notices, "notices"));
      jobs = List.copyOf(requireNonNull(jobs, "jobs"));
    }

    /** Its name within its class. */
    String caseName() {
      return TestResult.caseName(methodName, invocation);
    }

    /** Such as {@code RevenueIT.sumsPerRegion}. */
    String title() {
      return TestResult.title(className, methodName, invocation);
    }

    /** Whether it counts among Surefire's errors, not its failures. */
    boolean threw() {
      return problem != null && problem.unexpected();
    }

    List<Finding> errors() {
      return findings.stream().filter(Finding::isError).toList();
    }
  }

  record Problem(String type, String message, String trace, boolean unexpected) {
    Problem {
      requireNonNull(type, "type");
      requireNonNull(message, "message");
      requireNonNull(trace, "trace");
    }
  }

  record Condition(
      String name,
      @Nullable String part,
      String status,
      @Nullable String reason,
      @Nullable String cause,
      @Nullable String coverage) {
    Condition {
      requireNonNull(name, "name");
      requireNonNull(status, "status");
    }

    boolean ran() {
      return !status.equals(Words.id(Outcome.Status.NOT_RUN));
    }

    boolean failed() {
      return status.equals(Words.id(Outcome.Status.FAILED));
    }

    /** Whether it is the part that concerns one operator. */
    boolean names(String operator) {
      return part != null && part.contains('"' + operator + '"');
    }

    /** Whether it was left out although the job has something that it is about. */
    boolean isGap() {
      return !ran() && !Words.id(Omission.Cause.INAPPLICABLE).equals(cause);
    }
  }

  record Finding(
      String check,
      String severity,
      @Nullable String operator,
      long count,
      String message,
      @Nullable String location,
      @Nullable RerunView rerun) {

    Finding {
      requireNonNull(check, "check");
      requireNonNull(severity, "severity");
      requireNonNull(message, "message");
    }

    boolean isError() {
      return severity.equals("error");
    }

    /** What is equal for one fault, whichever test met it. */
    Object identity() {
      Severity level = isError() ? Severity.ERROR : Severity.WARNING;
      return new io.github.flinkverify.spi.Finding(check, level, operator, count, message)
          .at(location)
          .identity();
    }

    /** The check, the test and the operator, on one line. */
    String heading(Test test) {
      return check
          + "  "
          + test.title()
          + (operator == null ? "" : "  operator \"" + operator + '"')
          + (location == null ? "" : " (" + location + ")");
    }
  }

  record Source(String file, int line) {
    Source {
      requireNonNull(file, "file");
    }
  }
}
