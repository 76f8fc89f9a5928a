package io.github.flinkverify.benchmark;

import static io.github.flinkverify.benchmark.Tables.cell;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Ways to run flink-verify, each beside the same Failsafe run.
 *
 * @param arguments for Maven, by the name of the way
 * @param cold whether each run is a machine's first, with nothing compiled and no archive
 */
record Variants(
    String name, Sources sources, Side side, Map<String, List<String>> arguments, boolean cold)
    implements Workload {
  @Override
  public void measure(Bench bench, Tables tables) throws IOException, InterruptedException {
    Project project = bench.project(name, sources, side);
    Runs peer = new Runs(bench.project(name, sources, Side.SHARED_CLUSTER).cold(cold));
    Map<String, Runs> ours = new LinkedHashMap<>();
    arguments.keySet().stream()
        .sorted()
        .forEach(way ->
            ours.put(
                way,
                new Runs(
                    project.cold(cold),
                    arguments.getOrDefault(way, List.of()).toArray(String[]::new))));
    List<Runs> all = new ArrayList<>(ours.values());
    all.add(peer);
    Runs.take(bench.rounds(), all);
    for (Map.Entry<String, Runs> way : ours.entrySet()) {
      Runs runs = way.getValue();
      if (runs.tests() != peer.tests()) {
        throw new IOException("Its sides ran different numbers of tests.");
      }
      tables.add(
          "Workload | Tests | Run | flink-verify | Failsafe, shared cluster | Ratio",
          name,
          cell("%,d", runs.tests()),
          way.getKey(),
          cell("%.1f s", runs.seconds()),
          cell("%.1f s | %.2f", peer.seconds(), peer.seconds() / runs.seconds()));
    }
  }
}
