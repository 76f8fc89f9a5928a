package io.github.flinkverify.benchmark;

import static io.github.flinkverify.benchmark.Tables.cell;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What one fork holds after a tenth of many tests, and after all of them. */
record Soak(String name, int tests) implements Workload {

  private static final int TESTS_PER_CLASS = 2;

  /** Adds what {@code Figures.resources} noted at a mark. */
  static void resources(Tables tables, String when, ToDoubleFunction<String> figures, int mark) {
    tables.add(
        "The test JVM, at quick depth | Live heap | Metaspace | Threads | Open files",
        when,
        cell("%.1f MB", figures.applyAsDouble("heap." + mark) / 1e6),
        cell("%.1f MB", figures.applyAsDouble("metaspace." + mark) / 1e6),
        cell("%.0f", figures.applyAsDouble("threads." + mark)),
        cell("%.0f", figures.applyAsDouble("files." + mark)));
  }

  @Override
  public void measure(Bench bench, Tables tables) throws IOException, InterruptedException {
    Sources sources =
        Sources.flink("soak", tests / TESTS_PER_CLASS, Map.of("events", 200, "mark", tests / 10));
    Runs runs = new Runs(bench.project(name, sources, Side.VERIFY), Project.QUICK);
    Runs.take(bench.rounds(), List.of(runs));
    for (int mark : List.of(tests / 10, tests)) {
      resources(tables, cell("%s: after %,d tests", name, mark), runs::figure, mark);
    }
  }
}
