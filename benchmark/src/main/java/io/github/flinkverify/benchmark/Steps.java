package io.github.flinkverify.benchmark;

import static io.github.flinkverify.benchmark.Tables.cell;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** How long a scripted step takes to return. */
record Steps(String name, int steps) implements Workload {

  @Override
  public void measure(Bench bench, Tables tables) throws IOException, InterruptedException {
    Sources sources = Sources.flink("steps", 1, Map.of("steps", steps));
    Runs runs = new Runs(bench.project(name, sources, Side.VERIFY), Project.QUICK);
    Runs.take(bench.rounds(), List.of(runs));
    tables.add(
        "One scripted step, at quick depth | Median | 99th percentile",
        cell("%s: %,d steps", name, steps),
        cell("%.3f ms", runs.figure("median")),
        cell("%.3f ms", runs.figure("p99")));
  }
}
