package io.github.flinkverify.maven.run;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.TestResult.Problem;
import io.github.flinkverify.internal.verdict.TestResult.Status;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.report.RepeatCommand;
import io.github.flinkverify.report.Reports;
import io.github.flinkverify.report.SafeText;
import io.github.flinkverify.report.Totals;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.maven.plugin.logging.Log;

/** What Maven's console shows of a run. */
final class Console {

  private static final int MOST_LINES = 80;
  private static final int LONGEST_LINE = 1_000;
  private static final Pattern FRAMEWORK_FRAME =
      Pattern.compile(
          "\\s+(\\.\\.\\. \\d+ more|at (app//)?(java\\.base[/@]|scala\\.|org\\.(junit|assertj|apache\\.(flink|pekko|spark))\\.|io\\.github\\.flinkverify\\.))");

  private final Log log;
  private final SafeText text;
  private final List<String> mavenArguments;

  Console(Log log, SafeText text, List<String> mavenArguments) {
    this.log = log;
    this.text = text;
    this.mavenArguments = mavenArguments;
  }

  /** A class's progress line, and all that there is to say of its tests. */
  void finished(String className, List<TestResult> tests) {
    long failed = tests.stream().filter(Console::failed).count();
    long skipped = tests.stream().filter(test -> test.status() == Status.SKIPPED).count();
    print(
        failed > 0 ? log::error : log::info,
        String.format(
            Locale.ROOT,
            "%s: %d passed%s%s in %.2f s",
            className,
            tests.size() - failed - skipped,
            failed > 0 ? ", " + failed + " failed" : "",
            skipped > 0 ? ", " + skipped + " skipped" : "",
            tests.stream().mapToLong(TestResult::millis).sum() / 1000.0));
    tests.forEach(this::details);
  }

  /** What failed, how much was checked, and the totals. */
  void summary(List<TestResult> tests, Reports reports) {
    Totals totals = reports.totals();
    log.info("");
    totals.problems().forEach(problem -> print(log::error, problem));
    tests.stream()
        .filter(Console::failed)
        .forEach(test -> print(log::error, "Failed: " + title(test) + " (" + causes(test) + ")"));
    reports.coverage().ifPresent(line -> print(log::info, line));
    print(totals.failed() ? log::error : log::info, totals.line());
  }

  private void details(TestResult test) {
    Verdict verdict = test.verdict();
    if (verdict != null) {
      for (Finding finding : verdict.findings()) {
        print(
            finding.severity() == Severity.ERROR ? log::error : log::warn,
            finding.describe(title(test)));
      }
      for (Finding finding : verdict.allowed()) {
        print(log::info, "Allowed: " + finding.describe(title(test)));
      }
      verdict.notices().forEach(notice -> print(log::info, title(test) + ": " + notice));
    }
    if (failed(test)) {
      Problem problem = test.problem();
      if (problem != null) {
        print(log::error, title(test) + "\n" + excerpt(problem).indent(2));
      }
      print(log::error, "  Repeat: " + RepeatCommand.of(test, mavenArguments, text));
    }
  }

  private String excerpt(Problem problem) {
    // Masked before it is cut, or half of a secret could get through.
    List<String> lines =
        text.clean(problem.trace().isEmpty() ? problem.message() : problem.trace())
            .lines()
            .filter(line -> !FRAMEWORK_FRAME.matcher(line).lookingAt())
            .toList();
    return lines.stream()
            .limit(MOST_LINES)
            .map(line -> Words.cut(line, LONGEST_LINE))
            .collect(joining("\n"))
        + (lines.size() > MOST_LINES ? "\n... The rest is in the reports." : "");
  }

  private void print(Consumer<CharSequence> level, String lines) {
    // Keeps a finding in one piece among the lines of other modules.
    synchronized (Console.class) {
      text.forConsole(lines).lines().forEach(level);
    }
  }

  private static String causes(TestResult test) {
    Verdict verdict = test.verdict();
    Problem problem = test.problem();
    if (verdict != null && !verdict.errors().isEmpty()) {
      return verdict.errors().stream().map(f -> f.check()).distinct().collect(joining(", "));
    }
    return problem == null
        ? "failed"
        : problem.type().substring(problem.type().lastIndexOf('.') + 1);
  }

  private static boolean failed(TestResult test) {
    return test.status() == Status.FAILED || test.status() == Status.ERROR;
  }

  private static String title(TestResult test) {
    return TestResult.title(test.className(), test.methodName(), test.invocation());
  }
}
