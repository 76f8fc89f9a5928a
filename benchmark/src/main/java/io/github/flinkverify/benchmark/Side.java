package io.github.flinkverify.benchmark;

import java.util.List;

/** A way to run a workload's tests. */
enum Side {
  VERIFY("verify", "verify"),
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
    return this == VERIFY
        ? List.of("flink-verify:test")
        : List.of("test-compile", "failsafe:integration-test", "failsafe:verify");
  }
}
