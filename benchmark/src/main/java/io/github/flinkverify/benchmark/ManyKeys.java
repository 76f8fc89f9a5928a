package io.github.flinkverify.benchmark;

import static io.github.flinkverify.benchmark.Tables.cell;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One large job, timed inside its test: against a tenth of it, and against no observation. */
record ManyKeys(String name, int events) implements Workload {

  @Override
  public void measure(Bench bench, Tables tables) throws IOException, InterruptedException {
    for (int size : List.of(events / 10, events)) {
      Sources sources = Sources.flink("keys", 1, Map.of("events", size, "keys", size / 10));
      Runs observed = new Runs(bench.project(name + size, sources, Side.VERIFY), Project.QUICK);
      Runs plain = new Runs(bench.project(name + size, sources, Side.SHARED_CLUSTER));
      Runs.take(bench.rounds(), List.of(observed, plain));
      double seconds = observed.figure("seconds");
      tables.add(
          "One job | Observed, at quick depth | Per event | Unobserved, in Failsafe | Observed over unobserved",
          cell("%s: %,d events, %,d keys", name, size, size / 10),
          cell("%.2f s", seconds),
          cell("%.1f µs", seconds * 1e6 / size),
          cell("%.2f s", plain.figure("seconds")),
          cell("%.2f", seconds / plain.figure("seconds")));
    }
  }
}
