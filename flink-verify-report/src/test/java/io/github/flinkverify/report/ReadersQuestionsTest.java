package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.spi.observation.Omission;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a reader comes to the page for. */
class ReadersQuestionsTest extends InBrowser {
  private static final String SHOWN = ".test:not([hidden]) .name";

  @Test
  void aGreenRunSaysWhatDidNotRunAndEachCountLeadsToItsTests() throws IOException {
    open(Runs.reports(green()));

    assertThat(one("h1").getText()).isEqualTo("3 tests passed");
    assertThat(one("#caveat").getText())
        .isEqualTo("Ran in no test: recovery. Not run in full: state-growth.");
    assertThat(texts("[data-check=recovery] .count")).containsExactly("", "", "", "3", "");
    assertThat(texts("[data-check=state-growth] .count")).containsExactly("2", "", "1", "", "");
    assertThat(one("[data-check=recovery] .why").getText()).contains("it cannot resume (3)");

    click("[data-check=state-growth] .in-part a");

    assertThat(texts(SHOWN)).containsExactly("CartIT.looksUp");
    assertThat(one("[name=outcome]").getDomProperty("value")).isEqualTo("in-part");
  }

  @Test
  void aCheckThatTheDepthLeftOutIsNotRun() throws IOException {
    List<Outcome> quick = List.of(Outcome.passed("late-events", "2 operators"));
    open(Runs.reports(List.of(Runs.with("CartIT", "adds", quick, Runs.job("sum", 10)))));

    assertThat(one("#caveat").getText()).contains("recovery").doesNotContain("late-events");
    assertThat(one("[data-check=recovery] .why").getText()).contains("depth, left it out");
  }

  @Test
  void eachJobIsShownOnceWithWhatWasVerifiedOfEachOperator() throws IOException {
    open(Runs.reports(green()));

    assertThat(texts(".job-summary .name small")).containsExactly("batch", "lookup");
    assertThat(texts("#job-1 .places a")).containsExactly("CartIT.adds", "CartIT.removes");
    assertThat(texts("#job-2 .unchecked").get(0)).endsWith("state-growth, recovery");
    assertThat(texts("#job-2 tbody tr > *"))
        .containsExactly(
            "Source",
            "state-growth, serialization",
            "",
            "lookup",
            "serialization",
            "state-growth not run: it calls a service");
  }

  @Test
  void theFilterFindsASelectorAnOperatorAndACheckThatDidNotRun() throws IOException {
    open(Runs.reports(green()));

    assertThat(found("shop.CartIT#removes")).containsExactly("CartIT.removes");
    assertThat(found("batch")).containsExactly("CartIT.adds", "CartIT.removes");
    assertThat(found("state-growth")).containsExactly("CartIT.looksUp");
  }

  @Test
  void aCrashIsShownOnTheInputWithWhatItLostAndDoubled() throws IOException {
    open(Runs.reports(List.of(Runs.crashed("batches"))));

    assertThat(one(".failure figcaption").getText())
        .contains("After 300 of 400 records: a task failure", "checkpoint at 200", "100 records");
    double input = one(".input").getRect().width;
    int start = one(".input").getRect().x;
    assertThat((one(".again").getRect().x - start) / input).isCloseTo(0.5, within(0.01));
    assertThat((one(".crash").getRect().x - start) / input).isCloseTo(0.75, within(0.01));
    assertThat(one(".sink").getText())
        .contains("389 records in place of the 400")
        .contains("Lost (13) row 204 and 12 more", "Doubled (2) row 204b ×2")
        .doesNotContain("New");
    assertThat(texts(".job h3"))
        .containsExactly(
            "This rerun: batch job 400 records read", "Observed run: batch job 400 records read");
    assertThat(one(".rerun .node.error").getText()).contains("389 out (observed: 400)");
    assertThat(texts(".body > .jobs .node.error")).isEmpty();
  }

  @Test
  void theWholeAssertionReadsOnAPhone() throws IOException {
    screen(360, "light");
    open(Runs.reports(List.of(Runs.crashed("batches"))));

    click(".whole summary");

    assertThat(one(".whole pre").getText()).isEqualTo(Runs.LONG_ASSERTION);
    assertThat(number("document.querySelector('.whole pre').scrollWidth")).isLessThan(360);
    assertThat(number("document.documentElement.scrollWidth")).isLessThanOrEqualTo(360);
  }

  @Test
  void aLinkOpensTheSameTestInAReportWithMoreTests() throws IOException {
    open(Runs.reports(List.of(Runs.crashed("batches"), Runs.hostile())));
    click(".test:not([open]) summary");
    String link = browser.getCurrentUrl();
    assertThat(one("#test-shop\\.BatchIT\\.batches .link a").getDomProperty("href"))
        .isEqualTo(link);
    String odd = one(".test .link a").getDomProperty("href");

    open(Runs.reports(many(Runs.hostile(), Runs.crashed("batches"))));

    visit(link);
    assertThat(texts(".test[open] .name")).containsExactly("BatchIT.batches");
    assertThat(top(".test[open]")).isCloseTo(0, within(2.0));
    visit(odd);
    assertThat(texts(".test[open] .name")).singleElement().asString().startsWith("OddIT.odd");
    visit(link + "Renamed");
    assertThat(one("#unknown").getText())
        .isEqualTo("This report has no test shop.BatchIT.batchesRenamed.");
  }

  @Test
  void aReloadAndBackKeepTheFilterTheOpenTestAndThePlace() throws IOException {
    open(Runs.reports(many(Runs.crashed("batches"))));
    found("case1");
    click("#test-shop\\.RevenueIT\\.case12 summary");
    browser.executeAsyncScript(
        """
        addEventListener("scrollend", () => arguments[0](), { once: true });
        scrollBy(0, document.querySelector(".test[id$=case12]").getBoundingClientRect().top + 300);
        """);

    browser.navigate().refresh();
    assertInCase12();

    browser.get("about:blank");
    browser.navigate().back();
    assertInCase12();

    browser.executeScript("document.querySelector('#error-recovery a').click()");
    assertThat(texts(SHOWN)).hasSize(41);
    assertThat(top(".test[id$=batches]")).isBetween(-2.0, 900.0);
    browser.navigate().back();
    assertInCase12();
  }

  private static void assertInCase12() {
    awaitFrames();
    assertThat(one("[name=words]").getDomProperty("value")).isEqualTo("case1");
    assertThat(texts(SHOWN)).hasSize(11);
    assertThat(texts(".test[open]:not([hidden]) .name")).containsExactly("RevenueIT.case12");
    assertThat(top(".test[id$=case12]")).isCloseTo(-300, within(8.0));
  }

  private static double top(String selector) {
    return number("document.querySelector('" + selector + "').getBoundingClientRect().top");
  }

  private static List<String> found(String words) {
    one("[name=words]").clear();
    one("[name=words]").sendKeys(words);
    return texts(SHOWN);
  }

  private static List<TestResult> many(TestResult... last) {
    return Stream.concat(
            IntStream.range(0, 40).mapToObj(n -> Runs.late("case" + n, Runs.job("revenue", 900))),
            Stream.of(last))
        .toList();
  }

  /** Three tests of two jobs. Recovery ran in none, and one operator's state was left out. */
  private static List<TestResult> green() {
    List<Outcome> outcomes = new ArrayList<>();
    for (Check check : Check.values()) {
      outcomes.add(
          check == Check.RECOVERY
              ? Outcome.notRun(check.id(), Omission.inconclusive(check, "it cannot resume"))
              : Outcome.passed(check.id(), "2 operators"));
    }
    List<Outcome> partial = new ArrayList<>(outcomes);
    Omission lookup = Omission.inconclusive(Check.STATE_GROWTH, "it calls a service");
    partial.add(Outcome.notRun("state-growth", lookup.of("for \"lookup\"")));
    return List.of(
        Runs.with("shop.CartIT", "adds", outcomes, Runs.batches("batch", 400, List.of())),
        Runs.with("shop.CartIT", "removes", outcomes, Runs.batches("batch", 7, List.of())),
        Runs.with("shop.CartIT", "looksUp", partial, Runs.batches("lookup", 400, List.of())));
  }
}
