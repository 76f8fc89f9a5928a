package io.github.flinkverify.benchmark;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** One side of a workload, as a Maven project on disk. */
record Project(Path folder, Side side, List<String> options) {

  static final String QUICK = "-Dflink-verify.depth=quick";
  static final Pattern TOTAL =
      Pattern.compile("Tests run: (\\d+), Failures: 0, Errors: 0, Skipped: 0");

  /** A run in which every test passed, with the figures that the tests noted. */
  record Run(double seconds, int tests, Map<String, Double> figures) {

    double figure(String name) {
      Double value = figures.get(name);
      if (value == null) {
        throw new IllegalStateException(
            "The tests did not note " + name + ", only " + figures.keySet());
      }
      return value;
    }
  }

  // The first copy of each class is enough to fetch the plugins and fill the caches.
  void warmUp() throws IOException, InterruptedException {
    execute(List.of("-Dit.test=*_1IT", "-Dflink-verify.test=*_1IT", QUICK));
  }

  /** Times a whole offline run. */
  Run run(String... arguments) throws IOException, InterruptedException {
    List<String> offline = new ArrayList<>(List.of(arguments));
    offline.add("-o");
    return execute(offline);
  }

  ProcessBuilder maven(List<String> arguments) throws IOException {
    Files.deleteIfExists(figuresFile());
    List<String> command = new ArrayList<>(List.of("mvn", "-B"));
    command.addAll(options);
    command.addAll(arguments);
    return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
  }

  Path log() {
    return folder.resolve("maven.log");
  }

  /** What the tests have noted since Maven was started. The last note of each name counts. */
  Map<String, Double> figures() throws IOException {
    Map<String, Double> figures = new HashMap<>();
    if (Files.exists(figuresFile())) {
      for (String line : Files.readAllLines(figuresFile())) {
        String[] pair = line.split("=", 2);
        figures.put(pair[0], Double.valueOf(pair[1]));
      }
    }
    return figures;
  }

  /** How many of the last run's tests passed under a crash and restore. */
  long recovered() throws IOException {
    try (Reader json =
        Files.newBufferedReader(folder.resolve("target/flink-verify-reports/report.json"))) {
      return new Gson()
          .fromJson(json, Report.class).tests().stream()
              .filter(test -> test.conditions().contains(new Condition("recovery", "passed")))
              .count();
    }
  }

  private Run execute(List<String> arguments) throws IOException, InterruptedException {
    List<String> all = new ArrayList<>(arguments);
    all.addAll(side.goals());
    ProcessBuilder maven = maven(all).redirectOutput(log().toFile());
    long start = System.nanoTime();
    int status = maven.start().waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    List<MatchResult> totals = TOTAL.matcher(Files.readString(log())).results().toList();
    if (status != 0 || totals.isEmpty()) {
      throw new IOException("Not every test ran and passed: see " + log());
    }
    return new Run(seconds, Integer.parseInt(totals.get(totals.size() - 1).group(1)), figures());
  }

  private Path figuresFile() {
    return folder.resolve("figures.properties");
  }

  record Report(List<Test> tests) {}

  record Test(List<Condition> conditions) {}

  record Condition(String name, String status) {}
}
