package io.github.flinkverify.benchmark;

import static io.github.flinkverify.benchmark.Tables.cell;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Whole Maven runs at both depths, beside Failsafe. A ratio is Failsafe's time over ours. */
record Comparison(String name, Sources sources, List<Side> peers) implements Workload {

  private static final String HEADER =
      "Workload | Tests | Depth | flink-verify | Failsafe, shared cluster | Ratio"
          + " | Failsafe, cluster per class | Ratio";

  @Override
  public void measure(Bench bench, Tables tables) throws IOException, InterruptedException {
    Project ours = bench.project(name, sources, Side.VERIFY);
    Runs quick = new Runs(ours, Project.QUICK);
    Runs standard = new Runs(ours, Project.STANDARD);
    List<Runs> theirs = new ArrayList<>();
    for (Side peer : peers) {
      theirs.add(new Runs(bench.project(name, sources, peer)));
    }
    List<Runs> all = new ArrayList<>(theirs);
    all.addAll(List.of(quick, standard));
    Runs.take(bench.rounds(), all);
    if (all.stream().anyMatch(runs -> runs.tests() != quick.tests())) {
      throw new IOException("Its sides ran different numbers of tests.");
    }
    row(tables, "quick", quick, theirs);
    // A run that left its conditions out would look fast, so the table says how many were met.
    row(tables, "standard, " + ours.recovered() + " restored", standard, theirs);
  }

  private void row(Tables tables, String depth, Runs ours, List<Runs> theirs) {
    tables.add(
        HEADER,
        name,
        cell("%,d", ours.tests()),
        depth,
        cell("%.1f s", ours.seconds()),
        against(ours, theirs.getFirst()),
        theirs.size() > 1 ? against(ours, theirs.get(1)) : "- | -");
  }

  private static String against(Runs ours, Runs theirs) {
    return cell("%.1f s | %.2f", theirs.seconds(), theirs.seconds() / ours.seconds());
  }
}
