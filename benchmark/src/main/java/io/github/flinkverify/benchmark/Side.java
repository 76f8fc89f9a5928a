package io.github.flinkverify.benchmark;

import java.util.List;

/** A way to run a workload's tests. */
enum Side {
  VERIFY("verify", "verify"),
  /** Failsafe's project, run by a plugin that its pom does not know. */
  ADOPT("failsafe", "shared-cluster"),
  /** The same project's main class. */
  INSPECT("failsafe", "shared-cluster"),
  SHARED_CLUSTER("failsafe", "shared-cluster"),
  CLUSTER_PER_CLASS("failsafe", "cluster-per-class");

  /** The profile, and the subfolder of a workload, that go with the plugin that runs the tests. */
  final String runner;

  /** The folder under {@code workloads/sides} that gives Flink tests their cluster. */
  final String folder;

  Side(String runner, String folder) {
    this.runner = runner;
    this.folder = folder;
  }

  List<String> goals() {
    String plugin =
        "io.github.flinkverify:flink-verify-maven-plugin:"
            + System.getProperty("benchmark.version");
    return switch (this) {
      case VERIFY -> List.of("flink-verify:test");
      case ADOPT -> List.of("-Dflink-verify.adopt", plugin + ":test");
      case INSPECT -> List.of("-Dflink-verify.mainClass=workload.TakingsJob", plugin + ":inspect");
      case SHARED_CLUSTER, CLUSTER_PER_CLASS ->
          List.of("test-compile", "failsafe:integration-test", "failsafe:verify");
    };
  }
}
