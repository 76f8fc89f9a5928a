package io.github.flinkverify.benchmark;

import static io.github.flinkverify.benchmark.Tables.cell;

import java.io.IOException;
import java.util.List;

/** A long recording in a 512 MB heap. The limit in the table is the one that the test saw. */
record SmallHeap(String name, int events) implements Workload {

  @Override
  public void measure(Bench bench, Tables tables) throws IOException, InterruptedException {
    Project project =
        bench.project(name, Sources.recorded(events), Side.VERIFY, "-DargLine=-Xmx512m");
    Runs runs = new Runs(project, Project.QUICK);
    Runs.take(bench.rounds(), List.of(runs));
    tables.add(
        "A recording, at quick depth | Heap limit | Whole run",
        cell("%s: %,d events", name, events),
        cell("%.0f MB", runs.figure("heapLimit") / (1 << 20)),
        cell("%.1f s", runs.seconds()));
  }
}
