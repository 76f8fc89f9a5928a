package io.github.flinkverify.benchmark;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.Reader;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * One side of a workload, as a Maven project on disk.
 *
 * @param isCold whether each run is like a machine's first
 */
record Project(Path folder, Side side, List<String> options, boolean isCold) {

  static final String QUICK = "-Dflink-verify.depth=quick";
  static final String STANDARD = "-Dflink-verify.depth=standard";
  static final Pattern TOTAL =
      Pattern.compile("Tests run: (\\d+), Failures: 0, Errors: 0, Skipped: 0");

  private static final String ARCHIVING = "Archiving the libraries";
  private static final int LIMIT_MINUTES = 10;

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

  Project cold(boolean cold) {
    return new Project(folder, side, options, cold);
  }

  // The first copy of each class is enough to fetch the plugins and fill the caches.
  void warmUp() throws IOException, InterruptedException {
    execute(List.of("-Dit.test=*_1IT", "-Dflink-verify.test=*_1IT", QUICK));
  }

  /**
   * Makes the run that a machine needs to have seen before it writes an archive for some arguments.
   */
  void prime(String... arguments) throws IOException, InterruptedException {
    if (!isCold
        && !List.of(arguments).contains(QUICK)
        && side != Side.SHARED_CLUSTER
        && side != Side.CLUSTER_PER_CLASS) {
      List<String> first = new ArrayList<>(List.of(arguments));
      first.add("-Dflink-verify.test=*_1IT");
      execute(first);
    }
  }

  /** Times a whole offline run. One that ends by writing a class-data archive is made again. */
  Run run(String... arguments) throws IOException, InterruptedException {
    List<String> offline = new ArrayList<>(List.of(arguments));
    offline.add("-o");
    if (isCold) {
      Bench.delete(folder.resolve("target"));
      offline.add("-Dflink-verify.classArchive=false");
    }
    Run run = execute(offline);
    return Files.readString(log()).contains(ARCHIVING) ? execute(offline) : run;
  }

  /** Starts Maven, and stops it if it hangs, so that the other workloads still get their turn. */
  Process maven(List<String> arguments, Redirect output) throws IOException {
    Files.deleteIfExists(figuresFile());
    List<String> command = new ArrayList<>(List.of("mvn", "-B"));
    command.addAll(options);
    command.addAll(arguments);
    Process maven =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output)
            .start();
    CompletableFuture.delayedExecutor(LIMIT_MINUTES, TimeUnit.MINUTES).execute(maven::destroy);
    return maven;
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
    long start = System.nanoTime();
    int status = maven(all, Redirect.to(log().toFile())).waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    List<MatchResult> totals = TOTAL.matcher(Files.readString(log())).results().toList();
    if (status != 0 || totals.isEmpty()) {
      throw new IOException("Not every test ran and passed: see " + log());
    }
    return new Run(seconds, Integer.parseInt(totals.getLast().group(1)), figures());
  }

  private Path figuresFile() {
    return folder.resolve("figures.properties");
  }

  record Report(List<Test> tests) {}

  record Test(List<Condition> conditions) {}

  record Condition(String name, String status) {}
}
