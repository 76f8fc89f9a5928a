package io.github.flinkverify.maven.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.report.Reports;
import io.github.flinkverify.report.RunFacts;
import io.github.flinkverify.report.SafeText;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.maven.plugin.logging.SystemStreamLog;
import org.junit.jupiter.api.Test;

class ConsoleTest {
  @Test
  void aFindingIsPrintedOnceWithTheTestsThatMetIt() {
    Finding uid =
        new Finding(Check.UPGRADE, Severity.WARNING, "Map #1", 1, "No uid.").at("Job.java:7");

    assertThat(
            printed(
                test("a", late("sum", "1 of 3 events arrived after its window"), uid),
                test("b", late("sum", "1,200 of 9,600 events arrived after their window"), uid),
                test("c", late("join", "1 of 3 events arrived after its window"), uid)))
        .containsOnlyOnce("No uid.")
        .contains(
            "upgrade  ShopIT.a  operator \"Map #1\" (Job.java:7)\n  No uid.\n  Also in: ShopIT.b, ShopIT.c\n")
        .containsOnlyOnce("operator \"sum\"")
        .contains(
            "window\n  Also in: ShopIT.b\n  Repeat: mvn",
            "ShopIT.c  operator \"join\"",
            "Failed: ShopIT.b (late-events)");
  }

  @Test
  void differentFaultsOfOneOperatorAreAllPrinted() {
    assertThat(
            printed(
                test("a", late("sum", "2 of 3 events"), late("sum", "4 of 5 events")),
                test("b", late("sum", "One late event kills the job."))))
        .contains("2 of 3", "4 of 5", "kills the job")
        .doesNotContain("Also in");
  }

  @Test
  void aReasonForSkippingIsGivenOnce() {
    TestResult skipped =
        new TestResult(
            "shop.ShopIT",
            "a",
            null,
            TestResult.Status.SKIPPED,
            0,
            new TestResult.Problem("", "no Redis", ""),
            null);

    assertThat(printed(skipped, skipped)).containsOnlyOnce("Not run: no Redis");
  }

  private static Finding late(String operator, String message) {
    return new Finding(Check.LATE_EVENTS, Severity.ERROR, operator, 1, message);
  }

  private static TestResult test(String method, Finding... findings) {
    Verdict verdict =
        new Verdict(List.of(findings), List.of(), List.of(), List.of(), List.of(), Map.of());
    return new TestResult("shop.ShopIT", method, null, TestResult.Status.FAILED, 1, null, verdict);
  }

  private static String printed(TestResult... tests) {
    StringBuilder lines = new StringBuilder();
    SafeText text = new SafeText(List.of());
    Console console =
        new Console(
            new SystemStreamLog() {
              @Override
              public void info(CharSequence line) {
                lines.append(line).append('\n');
              }

              @Override
              public void warn(CharSequence line) {
                info(line);
              }

              @Override
              public void error(CharSequence line) {
                info(line);
              }
            },
            text,
            List.of());
    RunFacts facts =
        new RunFacts(
            "shop",
            Depth.QUICK,
            1,
            null,
            Instant.EPOCH,
            1,
            List.of(),
            Path.of(""),
            List.of(),
            List.of());
    console.finished("shop.ShopIT", List.of(tests));
    console.summary(List.of(tests), Reports.of(facts, List.of(tests), text));
    return lines.toString();
  }
}
