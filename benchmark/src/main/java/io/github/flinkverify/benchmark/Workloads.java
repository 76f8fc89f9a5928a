package io.github.flinkverify.benchmark;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every workload, with its size. */
final class Workloads {

  private static final List<Side> SHARED = List.of(Side.SHARED_CLUSTER);
  private static final List<Side> BOTH = List.of(Side.SHARED_CLUSTER, Side.CLUSTER_PER_CLASS);
  private static final Map<String, Integer> SMALL = Map.of("events", 200);

  private static final List<String> QUICK = List.of(Project.QUICK);
  private static final List<String> STANDARD = List.of(Project.STANDARD);
  private static final Map<String, List<String>> DEPTHS =
      Map.of("quick", QUICK, "standard", STANDARD);
  // Standard depth without the checks that run a test again.
  private static final List<String> REPLAY =
      Stream.of("recovery", "resource-leak", "state-backend", "object-reuse")
          .map(check -> "-Dflink-verify.check." + check + "=off")
          .toList();

  private Workloads() {}

  static List<Workload> all(boolean smoke) {
    Sources one = Sources.flink("single", 1, SMALL);
    Sources everyday = new Sources("everyday", List.of("flink", "assertj"), smoke ? 1 : 20, SMALL);
    return List.of(
        new Variants(
            "everyday",
            everyday,
            Side.VERIFY,
            Map.of("quick", QUICK, "replay alone", REPLAY, "standard", STANDARD),
            false),
        new Variants("cold-small", one, Side.VERIFY, DEPTHS, true),
        new Variants("cold-large", everyday, Side.VERIFY, DEPTHS, true),
        new Variants("adopt", everyday, Side.ADOPT, DEPTHS, false),
        new Variants("inspect", one, Side.INSPECT, Map.of("inspect", List.of()), false),
        new Widths("widths", smoke ? 200 : 2_000, smoke ? List.of(4) : List.of(2, 8, 16, 32)),
        new Comparison("plain-small", one, BOTH),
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
