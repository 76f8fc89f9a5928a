package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

/** A test of the page in Chromium. */
abstract class InBrowser {

  static ChromeDriver browser;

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

  void open(Reports reports) throws IOException {
    reports.writeTo(folder);
    visit(folder.resolve("index.html").toUri().toString());
  }

  /** Loads the page afresh, as someone does who was sent its address. */
  static void visit(String address) {
    browser.get("about:blank");
    browser.get(address);
    awaitFrames();
  }

  static double number(String expression) {
    return ((Number) browser.executeScript("return " + expression)).doubleValue();
  }

  static void screen(int width, String theme) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
    awaitFrames();
  }

  static void click(String selector) {
    one(selector).click();
    awaitFrames();
  }

  // A plot is measured in one frame and drawn in the next.
  static void awaitFrames() {
    browser.executeAsyncScript(
        "const wait = (n) => n ? requestAnimationFrame(() => wait(n - 1)) : arguments[0](); wait(4);");
  }

  static WebElement one(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  static List<String> texts(String selector) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)";
    return ((List<?>) browser.executeScript(script, selector))
        .stream().map(String::valueOf).toList();
  }

  /** Whether the figure's canvas has a pixel of each of the theme's colours. */
  static boolean paints(String figure, String... colours) {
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
