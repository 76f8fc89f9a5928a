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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.plugin.logging.Log;

/** What Maven's console shows of a run. */
final class Console {

  private static final int TESTS_NAMED = 10;
  private static final int MOST_LINES = 80;
  private static final int LONGEST_LINE = 1_000;
  private static final Pattern FRAMEWORK_FRAME =
      Pattern.compile(
          "\\s+(\\.\\.\\. \\d+ more|at (app//)?(java\\.base[/@]|jdk\\.proxy|scala\\.|org\\.(junit|assertj|apache\\.(flink|pekko|spark))\\.|io\\.github\\.flinkverify\\.))");

  private final Log log;
  private final SafeText text;
  private final List<String> mavenArguments;
  private final Set<String> skipReasons = new HashSet<>();

  Console(Log log, SafeText text, List<String> mavenArguments) {
    this.log = log;
    this.text = text;
    this.mavenArguments = mavenArguments;
  }

  /** A class's progress line, and its tests' notices and failures. */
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
    tests.stream()
        .filter(test -> test.status() == Status.SKIPPED)
        .flatMap(test -> Stream.ofNullable(test.problem()))
        .map(this::excerptOfSkip)
        .filter(reason -> !reason.isBlank() && skipReasons.add(reason))
        .forEach(reason -> print(log::info, "  Not run: " + reason));
  }

  /** Each finding once, what failed, how much was checked, and the totals. */
  void summary(List<TestResult> tests, Reports reports) {
    Totals totals = reports.totals();
    log.info("");
    findings(tests, Verdict::allowed, true);
    findings(tests, Verdict::findings, false);
    totals.problems().forEach(problem -> print(log::error, problem));
    tests.stream()
        .filter(Console::failed)
        .forEach(test -> print(log::error, "Failed: " + title(test) + " (" + causes(test) + ")"));
    reports.coverage().ifPresent(line -> print(log::info, line));
    print(totals.failed() ? log::error : log::info, totals.line());
  }

  private void findings(
      List<TestResult> tests, Function<Verdict, List<Finding>> kind, boolean allowed) {
    Map<Object, Met> found = new LinkedHashMap<>();
    for (TestResult test : tests) {
      Verdict verdict = test.verdict();
      Map<Object, Integer> alike = new HashMap<>();
      for (Finding finding : verdict == null ? List.<Finding>of() : kind.apply(verdict)) {
        // The reason for allowing it is each test's own. Two findings of one test stay two.
        Object identity = allowed ? finding : finding.identity();
        found
            .computeIfAbsent(
                List.of(identity, alike.merge(identity, 1, Integer::sum)),
                _ -> new Met(finding, new ArrayList<>()))
            .tests()
            .add(test);
      }
    }
    // Errors come last, where the eye lands.
    found.values().stream()
        .sorted(Comparator.comparing(Met::isError))
        .forEach(met -> {
          TestResult first = met.tests().getFirst();
          String lines = met.finding().describe(title(first)) + others(met);
          if (allowed) {
            print(log::info, "Allowed: " + lines);
          } else if (met.isError()) {
            print(log::error, lines + (first.problem() == null ? "\n" + repeat(first) : ""));
          } else {
            print(log::warn, lines);
          }
        });
  }

  private static String others(Met met) {
    int more = met.tests().size() - TESTS_NAMED;
    return met.tests().size() == 1
        ? ""
        : met.tests().stream()
            .limit(TESTS_NAMED)
            .skip(1)
            .map(Console::title)
            .collect(
                joining(
                    ", ",
                    "\n  Also in: ",
                    more > 0 ? " and " + Words.count(more, "more test") : ""));
  }

  private void details(TestResult test) {
    Verdict verdict = test.verdict();
    if (verdict != null) {
      verdict.notices().forEach(notice -> print(log::info, title(test) + ": " + notice));
    }
    Problem problem = test.problem();
    if (failed(test) && problem != null) {
      print(log::error, title(test) + "\n" + excerpt(problem).indent(2) + repeat(test));
    }
  }

  private String excerptOfSkip(Problem skip) {
    return Words.cut(text.clean(skip.message()), LONGEST_LINE);
  }

  private String repeat(TestResult test) {
    return "  Repeat: " + RepeatCommand.of(test, mavenArguments, text);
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

  /** A finding as the first of some tests met it. */
  private record Met(Finding finding, List<TestResult> tests) {
    boolean isError() {
      return finding.severity() == Severity.ERROR;
    }
  }
}
