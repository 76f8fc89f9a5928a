package io.github.flinkverify.benchmark;

import java.util.List;
import java.util.Map;

/** Every workload, with its size. */
final class Workloads {

  private static final List<Side> SHARED = List.of(Side.SHARED_CLUSTER);
  private static final List<Side> BOTH = List.of(Side.SHARED_CLUSTER, Side.CLUSTER_PER_CLASS);
  private static final Map<String, Integer> SMALL = Map.of("events", 200);

  private Workloads() {}

  static List<Workload> all(boolean smoke) {
    return List.of(
        new Comparison("plain-small", Sources.flink("single", 1, SMALL), BOTH),
        new Comparison("plain-large", Sources.flink("plain", smoke ? 1 : 20, SMALL), BOTH),
        new Comparison("scripted-small", Sources.flink("scripted", 1, SMALL), BOTH),
        new Comparison("scripted-large", Sources.flink("scripted", smoke ? 2 : 50, SMALL), BOTH),
        new Comparison("recorded-small", Sources.recorded(smoke ? 500 : 10_000), BOTH),
        new Comparison("recorded-large", Sources.recorded(smoke ? 1_000 : 200_000), BOTH),
        new Comparison(
            "sql", new Sources("sql-jobs", List.of("flink", "sql"), smoke ? 1 : 10, SMALL), SHARED),
        new Comparison(
            "kafka",
            new Sources(
                "kafka-jobs", List.of("flink", "kafka"), smoke ? 1 : 10, Map.of("events", 1_000)),
            SHARED),
        new Comparison(
            "spark", new Sources("spark-queries", List.of("spark"), smoke ? 1 : 10, SMALL), SHARED),
        new Soak("scale-tests", smoke ? 10 : 1_000),
        new ManyKeys("scale-keys", smoke ? 10_000 : 1_000_000),
        new Steps("scale-steps", smoke ? 100 : 5_000),
        new SmallHeap("scale-recording", smoke ? 1_000 : 1_000_000),
        new Watch("watch", smoke ? 3 : 100));
  }
}
