package io.github.flinkverify.benchmark;

import static io.github.flinkverify.benchmark.Tables.cell;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One job of three shuffles at rising parallelism, timed inside its test. */
record Widths(String name, int events, List<Integer> parallelisms) implements Workload {
  @Override
  public void measure(Bench bench, Tables tables) throws IOException, InterruptedException {
    for (int parallelism : parallelisms) {
      Sources sources =
          Sources.flink("wide", 1, Map.of("events", events, "parallelism", parallelism));
      Runs observed =
          new Runs(
              bench.project(
                  name + parallelism, sources, Side.VERIFY, "-Dflink-verify.slots=" + parallelism),
              Project.QUICK);
      Runs plain =
          new Runs(
              bench.project(
                  name + parallelism, sources, Side.SHARED_CLUSTER, "-Dslots=" + parallelism));
      Runs.take(bench.rounds(), List.of(observed, plain));
      tables.add(
          "Parallelism | Observed, at quick depth | Unobserved, in Failsafe | Observed over unobserved",
          cell("%d, %,d events", parallelism, events),
          cell("%.2f s", observed.figure("seconds")),
          cell("%.2f s", plain.figure("seconds")),
          cell("%.2f", observed.figure("seconds") / plain.figure("seconds")));
    }
  }
}
