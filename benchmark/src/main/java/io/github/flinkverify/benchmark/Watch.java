package io.github.flinkverify.benchmark;

import static io.github.flinkverify.benchmark.Tables.cell;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** From saving a test to its verdict under {@code watch}, beside a whole Failsafe run of it. */
record Watch(String name, int reruns) implements Workload {

  private static final Pattern VERDICT = Pattern.compile("Tests run: .*Skipped: \\d+$");

  @Override
  public void measure(Bench bench, Tables tables) throws IOException, InterruptedException {
    int early = Math.max(1, reruns / 10);
    Sources sources = Sources.flink("watch", 1, Map.of("events", 200, "mark", early));
    Runs failsafe = new Runs(bench.project(name, sources, Side.SHARED_CLUSTER));
    Runs.take(bench.rounds(), List.of(failsafe));
    Project project = bench.project(name, sources, Side.VERIFY);
    double[] seconds = rerun(project);
    double median = Runs.median(Arrays.stream(seconds));
    tables.add(
        "Save to verdict, at quick depth | Median | Slowest | Failsafe's whole run | Share of Failsafe's",
        cell("%s: %d reruns", name, reruns),
        cell("%.2f s", median),
        cell("%.2f s", Arrays.stream(seconds).max().orElseThrow()),
        cell("%.1f s", failsafe.seconds()),
        cell("%.2f", median / failsafe.seconds()));
    Project.Run whole = new Project.Run(0, 1, project.figures());
    for (int mark : List.of(early, reruns)) {
      Soak.resources(tables, cell("%s: after %d reruns", name, mark), whole::figure, mark);
    }
  }

  private double[] rerun(Project project) throws IOException, InterruptedException {
    Path test = project.folder().resolve("src/test/java/workload/Edited_1IT.java");
    String code = Files.readString(test);
    double[] seconds = new double[reruns];
    Process maven =
        project.maven(List.of("-o", Project.QUICK, "flink-verify:watch"), Redirect.PIPE);
    try (BufferedReader output = maven.inputReader();
        Writer log = Files.newBufferedWriter(project.log())) {
      awaitPass(output, log, project);
      for (int edit = 1; edit <= reruns; edit++) {
        long saved = System.nanoTime();
        Files.writeString(test, code.replace("EDIT = 0", "EDIT = " + edit));
        awaitPass(output, log, project);
        seconds[edit - 1] = (System.nanoTime() - saved) / 1e9;
        if (project.figures().getOrDefault("edit", 0.0) != edit) {
          throw new IOException("The verdict after edit " + edit + " came from older code.");
        }
      }
    } finally {
      maven.destroy();
      maven.waitFor();
    }
    return seconds;
  }

  private static void awaitPass(BufferedReader output, Writer log, Project project)
      throws IOException {
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      log.write(line + "\n");
      if (VERDICT.matcher(line).find()) {
        if (Project.TOTAL.matcher(line).find()) {
          return;
        }
        break;
      }
    }
    throw new IOException("A rerun did not pass: see " + project.log());
  }
}
