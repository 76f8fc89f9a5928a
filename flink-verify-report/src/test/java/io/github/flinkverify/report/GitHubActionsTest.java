package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitHubActionsTest {

  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "shop.CartIT, addsUp, 5",
    "shop.CartIT$Empty, addsUp, 8",
    "shop.CartIT, inherited, 2"
  })
  void aFindingIsAnnotatedOnItsTestsLine(String className, String method, int line)
      throws IOException {
    Path sources = root.resolve("my, shop/src/test/java");
    Files.writeString(
        Files.createDirectories(sources.resolve("shop")).resolve("CartIT.java"),
        """
        package shop;
        class CartIT extends Base {
          // void addsUp() was slow.
          void addsUpTwice() { addsUp(); }
          @PipelineTest void addsUp() {}
          @Nested class Empty {
            @PipelineTest
            void addsUp() {}
          }
        }
        """);
    RunFacts run =
        new RunFacts(
            "shop",
            Depth.QUICK,
            1,
            null,
            Runs.STARTED,
            1,
            List.of(),
            root,
            List.of(sources),
            List.of());
    TestResult test =
        Runs.withFindings(className, method, Runs.finding(Check.LATE_EVENTS, Severity.ERROR, 21));

    assertThat(annotations(Reports.of(run, List.of(test), Runs.TEXT)))
        .singleElement()
        .asString()
        .startsWith(
            "::error file=my%2C shop/src/test/java/shop/CartIT.java,line="
                + line
                + ",title=late-events")
        .contains("::21 went wrong.%0AFix: mend it.%0ARepeat: mvn flink-verify:test ");
  }

  @Test
  void theSummaryGivesTheVerdictAndThenTheWorstFirst() throws IOException {
    Files.writeString(summary(), "An earlier module\n\n");

    annotations(Runs.reports(Runs.mixed()));

    assertThat(summary())
        .content(UTF_8)
        .containsSubsequence(
            "An earlier module",
            "shop: 3 of 6 tests failed",
            "Ran in no test:",
            "<th>Not run</th>",
            "<td>recovery</td>",
            "the test was skipped (1)",
            "</table>",
            "late-events",
            "RevenueIT.sumsPerRegion",
            "assertion",
            "exception",
            "Warnings: 1",
            "upgrade");
  }

  @Test
  void aUsersTextMakesNoCommandAndNoMarkup() throws IOException {
    List<String> lines = annotations(Runs.reports(List.of(Runs.hostile()), Runs.HOSTILE));

    assertThat(lines)
        .hasSize(3)
        .allSatisfy(line ->
            assertThat(line)
                .matches("::(error|warning) title=[^:,]+::.*")
                .contains("100%25 ***")
                .doesNotContain("##["));
    assertThat(Files.readString(summary()).strip())
        .contains("&lt;img src")
        .doesNotContain("<img", "\n\n", Runs.SECRET);
  }

  @Test
  void behindAPrefixAUsersTextEndsNoCommandAndStartsNone() throws IOException {
    assertThat(annotations(Runs.reports(List.of(Runs.hostile())), CommandSyntax.INLINE))
        .hasSize(2)
        .allSatisfy(line ->
            assertThat(line)
                .matches("##\\[(error|warning) title=[^;\\]]+Zoë 🚀\"]</script>.*")
                .containsOnlyOnce("##["));
  }

  @Test
  void manyFaultsOfOneCheckCrowdOutNoOther() throws IOException {
    List<TestResult> results = new ArrayList<>(List.of(Runs.crashed("batches")));
    for (int n = 0; n < 30; n++) {
      results.add(
          Runs.withFindings(
              "shop.CartIT",
              "case" + n,
              new Finding(Check.LATE_EVENTS, Severity.ERROR, "sum" + n, 1, "Late.")));
    }

    assertThat(annotations(Runs.reports(results))).element(1).asString().contains("title=recovery");
    assertThat(summary()).content(UTF_8).contains("BatchIT.batches");
  }

  @Test
  void aThousandFailuresStayWithinGitHubsLimits() throws IOException {
    List<TestResult> results =
        IntStream.range(0, 1_000)
            .mapToObj(n ->
                Runs.withFindings(
                    "shop.CartIT",
                    "case" + n,
                    new Finding(
                        Check.LATE_EVENTS, Severity.ERROR, null, n, n + "\"".repeat(3_000))))
            .toList();

    assertThat(annotations(Runs.reports(results)))
        .hasSize(10)
        .first()
        .asString()
        .contains("case999");
    assertThat(Files.size(summary())).isLessThan(1 << 20);
    assertThat(summary()).content(UTF_8).contains("980 more");
  }

  @Test
  void elsewhereNothingIsPublished() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    Runs.reports(Runs.mixed())
        .publishToGitHub(
            Map.of("GITHUB_STEP_SUMMARY", summary().toString()),
            new PrintStream(out),
            CommandSyntax.LINE);

    assertThat(out.size()).isZero();
    assertThat(summary()).doesNotExist();
  }

  private List<String> annotations(Reports reports) throws IOException {
    return annotations(reports, CommandSyntax.LINE);
  }

  private List<String> annotations(Reports reports, CommandSyntax syntax) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    reports.publishToGitHub(
        Map.of("GITHUB_ACTIONS", "true", "GITHUB_STEP_SUMMARY", summary().toString()),
        new PrintStream(out, false, UTF_8),
        syntax);
    return out.toString(UTF_8).lines().toList();
  }

  private Path summary() {
    return root.resolve("summary.md");
  }
}
