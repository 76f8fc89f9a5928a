package io.github.flinkverify.report;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Writes a small report to nowhere. Loading classes is most of what a first report costs. */
final class WarmUp {

  private WarmUp() {}

  static void run() {
    List<Finding> findings = List.of(new Finding(Check.UPGRADE, Severity.WARNING, "", 1, ""));
    List<Outcome> outcomes = List.of(Outcome.passed(Check.RECOVERY.id(), ""));
    Verdict verdict = new Verdict(findings, List.of(), outcomes, List.of(), List.of(), Map.of());
    TestResult result = new TestResult("A", "b", null, TestResult.Status.PASSED, 1, null, verdict);
    RunFacts run =
        new RunFacts(
            "",
            Depth.QUICK,
            1,
            null,
            Instant.EPOCH,
            1,
            List.of(),
            Path.of(""),
            List.of(),
            List.of());
    Report report = new Reporter(run, new SafeText(List.of())).report(List.of(result));
    try (Writer nowhere = Writer.nullWriter()) {
      SurefireXml.write("A", report.tests(), nowhere);
      HtmlPage.write(report, nowhere);
      ReportJson.write(report, nowhere);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
