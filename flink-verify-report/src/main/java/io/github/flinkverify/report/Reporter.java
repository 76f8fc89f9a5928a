package io.github.flinkverify.report;

import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a report of a run's results. All of the user's text enters here, and is cleaned. */
final class Reporter {

  private static final Verdict UNCHECKED =
      new Verdict(List.of(), List.of(), List.of(), List.of(), List.of(), Map.of());

  private final RunFacts run;
  private final SafeText text;
  private final SourceLines sources;

  Reporter(RunFacts run, SafeText text) {
    this.run = run;
    this.text = text;
    this.sources = new SourceLines(run.root(), run.testSources());
  }

  Report report(List<TestResult> results) {
    return new Report(
        Report.SCHEMA_VERSION,
        SafeText.printable(run.module()),
        Words.id(run.depth()),
        run.seed(),
        run.shard(),
        run.started().toString(),
        run.millis(),
        run.problems().stream().map(text::clean).toList(),
        results.stream().map(this::test).toList());
  }

  // Class and method names are not masked: a password such as "test" would garble them all.
  private Report.Test test(TestResult result) {
    Verdict verdict = result.verdict() == null ? UNCHECKED : result.verdict();
    return new Report.Test(
        SafeText.printable(result.className()),
        SafeText.printable(result.methodName()),
        clean(result.invocation()),
        switch (result.status()) {
          case PASSED -> Report.Status.PASSED;
          case FAILED, ERROR -> Report.Status.FAILED;
          case SKIPPED -> Report.Status.SKIPPED;
        },
        result.millis(),
        problem(result),
        verdict.conditions().stream().map(this::condition).toList(),
        verdict.findings().stream().map(this::finding).toList(),
        verdict.allowed().stream().map(this::finding).toList(),
        verdict.notices().stream().map(text::clean).toList(),
        RepeatCommand.of(result, run.mavenArguments(), text),
        sources.of(result),
        verdict.jobs().stream().map(job -> JobView.of(job, text)).toList());
  }

  private Report.@Nullable Problem problem(TestResult result) {
    TestResult.Problem problem = result.problem();
    return problem == null
        ? null
        : new Report.Problem(
            SafeText.printable(problem.type()),
            text.clean(problem.message()),
            text.clean(problem.trace()),
            result.status() == TestResult.Status.ERROR);
  }

  private Report.Condition condition(Outcome outcome) {
    return new Report.Condition(
        outcome.check(),
        clean(outcome.part()),
        Words.id(outcome.status()),
        clean(outcome.reason()),
        outcome.cause() == null ? null : Words.id(outcome.cause()),
        outcome.status() == Outcome.Status.PASSED ? clean(outcome.detail()) : null);
  }

  private Report.Finding finding(Finding finding) {
    return new Report.Finding(
        finding.check(),
        Words.id(finding.severity()),
        clean(finding.operator()),
        finding.count(),
        text.clean(finding.message()),
        clean(finding.location()),
        finding.rerun() == null ? null : RerunView.of(finding.rerun(), text));
  }

  private @Nullable String clean(@Nullable String optional) {
    return optional == null ? null : text.clean(optional);
  }
}
