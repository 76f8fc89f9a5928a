package io.github.flinkverify.report;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Starts the machine's own Chromium, headless and cut off from the network. */
final class Chromium {

  // It warns when Selenium has no bindings for this browser's DevTools, which no test here uses.
  private static final Logger DEVTOOLS = Logger.getLogger("org.openqa.selenium.devtools");

  private Chromium() {}

  /** Skips the test if there is no browser, unless {@code -Dbrowser.required} is set. */
  static ChromeDriver start() {
    Optional<File> browser = onPath("google-chrome", "chromium", "chromium-browser");
    Optional<File> driver = onPath("chromedriver");
    String missing = "The page's tests need chromium and chromedriver on the PATH.";
    if (!Boolean.getBoolean("browser.required")) {
      assumeTrue(browser.isPresent() && driver.isPresent(), missing);
    }
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(browser.orElseThrow(() -> new IllegalStateException(missing)))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--host-resolver-rules=MAP * ~NOTFOUND");
    // Chromium refuses to start as root with its sandbox on.
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
    options.setScriptTimeout(Duration.ofSeconds(60));
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(driver.orElseThrow(() -> new IllegalStateException(missing)))
            .withTimeout(Duration.ofSeconds(60))
            .build();
    DEVTOOLS.setLevel(Level.SEVERE);
    return new ChromeDriver(service, options);
  }

  private static Optional<File> onPath(String... names) {
    return Stream.of(names)
        .flatMap(name ->
            Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(it -> Path.of(it, name)))
        .filter(Files::isExecutable)
        .map(Path::toFile)
        .findFirst();
  }
}
