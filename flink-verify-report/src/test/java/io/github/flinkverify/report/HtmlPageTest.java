package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

class HtmlPageTest {

  private static ChromeDriver browser;

  @TempDir Path folder;

  @BeforeAll
  static void startBrowser() {
    browser = Chromium.start();
  }

  @AfterAll
  static void stopBrowser() {
    if (browser != null) {
      browser.quit();
    }
  }

  @BeforeEach
  void useALightDesktop() {
    screen(1280, "light");
  }

  // A script's error, or any attempt to fetch something, would be here.
  @AfterEach
  void theConsoleIsEmpty() {
    assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
  }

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
                .mapToObj(
                    n ->
                        Runs.withFindings(
                            "CartIT", "case" + n, Runs.finding(Check.UPGRADE, Severity.WARNING, 1)))
                .toList()));

    assertThat(one("h1").getText()).isEqualTo("7 tests passed");
    assertThat(one("#warnings .places").getText())
        .startsWith("CartIT.case0")
        .endsWith("and 2 more");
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

    click(".timeline label:last-child");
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
            ".node.error b",
            ".job h3",
            ".state .u-legend")) {
      assertThat(texts(place)).as(place).isNotEmpty().allMatch(text -> text.contains(Runs.MARKUP));
    }
  }

  @Test
  void ofAThousandTestsOnlyTheWorstAndThoseOpenedAreDrawn() throws IOException {
    Job job = Runs.job("revenue", 9_600);
    List<TestResult> results =
        IntStream.range(0, 1_000).mapToObj(n -> Runs.late("case" + n, job)).toList();
    open(Runs.reports(results));
    assertThat(texts("[open] .name")).containsExactly("RevenueIT.case0");
    assertThat(texts("canvas")).hasSize(4);

    one("[name=words]").sendKeys("shop case777");
    click(".test:not([hidden]) summary");

    assertThat(texts(".test:not([hidden]) .name")).containsExactly("RevenueIT.case777");
    assertThat(texts("canvas")).hasSize(8);
    click("label:has([value=passed])");
    assertThat(one("#none").isDisplayed()).isTrue();
  }

  private void open(Reports reports) throws IOException {
    reports.writeTo(folder);
    browser.get(folder.resolve("index.html").toUri().toString());
    awaitFrames();
  }

  private static void screen(int width, String theme) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
    awaitFrames();
  }

  private static void click(String selector) {
    one(selector).click();
    awaitFrames();
  }

  // A plot is measured in one frame and drawn in the next.
  private static void awaitFrames() {
    browser.executeAsyncScript(
        "const wait = (n) => n ? requestAnimationFrame(() => wait(n - 1)) : arguments[0](); wait(4);");
  }

  private static WebElement one(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static List<String> texts(String selector) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)";
    return ((List<?>) browser.executeScript(script, selector))
        .stream().map(String::valueOf).toList();
  }

  /** Whether the figure's canvas has a pixel of each of the theme's colours. */
  private static boolean paints(String figure, String... colours) {
    return (Boolean)
        browser.executeScript(
            """
            const [canvas, names] = arguments;
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
            copy.drawImage(canvas, 0, 0);
            const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
            const painted = new Set();
            for (let at = 0; at < data.length; at += 4) {
              painted.add((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]);
            }
            const theme = getComputedStyle(document.body);
            return names.every((it) => painted.has(parseInt(theme.getPropertyValue(`--${it}`).slice(1), 16)));
            """,
            one(figure + " canvas"),
            List.of(colours));
  }
}
