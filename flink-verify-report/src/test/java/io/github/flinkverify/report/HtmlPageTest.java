package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class HtmlPageTest extends InBrowser {

  @Test
  void opensOnTheVerdictAndTheFindingsWorstFirst() throws IOException {
    open(Runs.reports(Runs.mixed()));

    assertThat(one("h1").getText()).isEqualTo("3 of 6 tests failed");
    assertThat(texts("#errors .tag")).containsExactly("late-events", "assertion", "exception");
    assertThat(texts("#errors .fix span")).containsExactly("mend it.");
    assertThat(texts("#warnings .tag")).containsExactly("upgrade");
    assertThat(texts(".test .name"))
        .startsWith("RevenueIT.sumsPerRegion", "CartIT.compares")
        .endsWith("CartIT.waits");
  }

  @Test
  void aFindingThatManyTestsMeetIsListedOnce() throws IOException {
    open(
        Runs.reports(
            IntStream.range(0, 7)
                .mapToObj(n ->
                    Runs.withFindings(
                        "CartIT", "case" + n, Runs.finding(Check.UPGRADE, Severity.WARNING, 1)))
                .toList()));

    assertThat(one("h1").getText()).isEqualTo("7 tests passed");
    assertThat(one("#warnings .places").getText())
        .startsWith("CartIT.case0")
        .endsWith("and 2 more");
  }

  @Test
  void errorsAreCountedAndGroupedByFault() throws IOException {
    List<TestResult> results = new ArrayList<>();
    for (int n = 1; n <= 8; n++) {
      Finding late =
          new Finding(Check.LATE_EVENTS, Severity.ERROR, "sum" + n % 4, n, n + " were late.");
      TestResult found = Runs.withFindings("CartIT", "case" + n, late);
      results.add(
          new TestResult(
              "CartIT",
              "case" + n,
              null,
              found.status(),
              1,
              new TestResult.Problem("Oops", "expected " + n, ""),
              found.verdict()));
    }
    results.add(Runs.crashed("batches"));
    open(Runs.reports(results));

    assertThat(one("#errors h2").getText()).isEqualTo("Errors 5 faults in 9 tests");
    assertThat(texts("#errors .faults[id] > .fault .tag"))
        .containsExactly("late-events", "recovery");
    assertThat(one("#errors .fault").getText())
        .contains("8 were late", "CartIT.case8 CartIT.case4");

    one(".more summary").sendKeys(Keys.ENTER);

    assertThat(one(".more .fault").isDisplayed()).isTrue();
    assertThat(browser.switchTo().activeElement().getText()).isEqualTo("3 more of late-events");
  }

  @Test
  void aReportOfTheFirstReleaseOpensWhole() throws IOException {
    open(Reports.merge(List.of(Path.of("src/test/resources/schema-1/report.json"))));

    click("#warnings .places a");

    assertThat(one("#caveat").getText()).contains("recovery");
    assertThat(texts(".test[open] .node")).hasSameSizeAs(texts(".operators tbody tr")).isNotEmpty();
    assertThat(paints(".timeline", "series-0", "error")).isTrue();
  }

  @Test
  void aRunThatDiedDoesNotLookGreen() throws IOException {
    open(Runs.reports(List.of(Runs.passed("CartIT", "addsUp")), "The fork died."));

    assertThat(one(".verdict.failed h1").getText()).isEqualTo("The run failed");
    assertThat(texts("main > .fault .lead")).containsExactly("The fork died.");
  }

  @Test
  void aFindingLeadsToItsTestsGraphPlotsConditionsAndCommand() throws IOException {
    open(Runs.reports(Runs.mixed()));

    click("#errors a");

    assertThat(texts(".node b"))
        .containsExactly("Source: orders", "Source: refunds", "revenue", "Sink");
    assertThat(texts(".graph .edge")).hasSize(3);
    assertThat(one(".node.error").getText())
        .contains("revenue", "late-events", "9,600 in → 12 out");
    assertThat(one(".timeline").getText()).contains("38 of 9,600 events dropped");
    assertThat(paints(".timeline", "series-0", "series-1", "error")).isTrue();
    assertThat(one(".losses").getText()).contains("The job allows 250 ms", "would lose none");
    assertThat(paints(".losses", "series-0", "error")).isTrue();
    assertThat(one(".state").getText()).contains("Left at the end: 384 kB in revenue");
    assertThat(paints(".state", "series-0")).isTrue();
    assertThat(one(".forecast").getText())
        .contains("at 5,000 events/s", "Grows by 4.3 GB a day", "The budget is 50 GB");
    assertThat(paints(".forecast", "series-0", "series-1", "error")).isTrue();
    assertThat(texts(".conditions li"))
        .containsExactly(
            "parallelism, state-backend passed: 4 operators",
            "recovery (rescaled) not run (inconclusive): the observed run failed");
    assertThat(one("[open] .repeat code").getText())
        .isEqualTo(
            "mvn flink-verify:test -Dflink-verify.test=shop.RevenueIT#sumsPerRegion -Dflink-verify.seed=7");

    assertThat(one(".timeline label:has(:checked)").getText()).isEqualTo("From watermark");
    click(".timeline label:first-child");
    assertThat(paints(".timeline", "series-0", "series-1", "error")).isTrue();
  }

  @Test
  void fitsANarrowDarkScreen() throws IOException {
    open(Runs.reports(Runs.mixed()));
    click("#errors a");
    String light = one("body").getCssValue("background-color");

    screen(360, "dark");

    assertThat(one("body").getCssValue("background-color")).isNotEqualTo(light);
    assertThat(paints(".timeline", "series-0", "series-1", "error")).isTrue();
    assertThat(one(".timeline canvas").getSize().width).isBetween(280, 360);
    assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(360);
  }

  @Test
  void aUsersTextStaysText() throws IOException {
    open(Runs.reports(List.of(Runs.hostile()), Runs.HOSTILE));

    click("#errors a");

    assertThat(texts("img")).isEmpty();
    assertThat(texts(".evidence")).isNotEmpty().allMatch(text -> text.contains("::error::made up"));
    assertThat(browser.getTitle()).startsWith("The run failed");
    for (String place :
        List.of(
            ".lead",
            ".operator",
            ".name",
            ".problem",
            ".conditions li",
            ".notice",
            ".node.warning b",
            ".job h3",
            ".state .u-legend",
            ".records code",
            ".sink > p:first-child",
            ".operators tbody tr:nth-child(3) th",
            "[data-check=recovery] .why")) {
      assertThat(texts(place)).as(place).isNotEmpty().allMatch(text -> text.contains(Runs.MARKUP));
    }
  }

  @Test
  void ofAThousandTestsOnlyTheWorstAndThoseOpenedAreDrawn() throws IOException {
    Job job = Runs.job("revenue", 9_600);
    List<TestResult> results =
        IntStream.range(0, 1_000).mapToObj(n -> Runs.late("case" + n, job)).toList();
    open(Runs.reports(results));
    assertThat(texts(".test[open] .name")).containsExactly("RevenueIT.case0");
    assertThat(texts("canvas")).hasSize(4);

    one("[name=words]").sendKeys("shop case777");
    click(".test:not([hidden]) summary");

    assertThat(texts(".test:not([hidden]) .name")).containsExactly("RevenueIT.case777");
    assertThat(texts("canvas")).hasSize(8);
    click("label:has([value=passed])");
    assertThat(one("#none").isDisplayed()).isTrue();
  }
}
