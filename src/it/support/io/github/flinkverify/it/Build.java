package io.github.flinkverify.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one Maven build of a project printed and reported, for its verify.groovy to assert on. */
public record Build(Path folder, String log) {

  private static final Pattern START = Pattern.compile("(?m)^.*Scanning for projects.*$");

  /** The project's only build, or its first. */
  public static Build of(File basedir) throws IOException {
    return of(basedir, 1);
  }

  /** The build that {@code invoker.goals.N} asked for. */
  public static Build of(File basedir, int n) throws IOException {
    byte[] log = Files.readAllBytes(basedir.toPath().resolve("build.log"));
    return new Build(basedir.toPath(), START.split(new String(log, UTF_8))[n]);
  }

  public Build logs(String... texts) {
    assertThat(log).contains(texts);
    return this;
  }

  public Build logsOnce(String text) {
    assertThat(log).containsOnlyOnce(text);
    return this;
  }

  public Build neverLogs(String... texts) {
    assertThat(log).doesNotContain(texts);
    return this;
  }

  /** Asserts the last line of totals. */
  public Build totals(int tests, int failures, int errors, int skipped) {
    assertThat(log.lines().filter(line -> line.contains("Tests run: ")))
        .last()
        .asString()
        .endsWith(
            "Tests run: %d, Failures: %d, Errors: %d, Skipped: %d"
                .formatted(tests, failures, errors, skipped));
    return this;
  }

  /** Asserts that no process and no temporary folder of the build outlives it for long. */
  public Build leftNothing() throws IOException {
    ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").contains(folder.toString()))
        .forEach(process ->
            assertThat(process.onExit())
                .as(process.info().toString())
                .succeedsWithin(Duration.ofSeconds(20)));
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .noneMatch(name -> name.startsWith("flink-"));
    }
    return this;
  }

  /** The report in its usual place, which a later build of the project replaces. */
  public Report report() throws IOException {
    return report("target/flink-verify-reports");
  }

  /** The report in a folder of the project. */
  public Report report(String reportsDirectory) throws IOException {
    return new Report(folder.resolve(reportsDirectory).resolve("report.json"));
  }
}
