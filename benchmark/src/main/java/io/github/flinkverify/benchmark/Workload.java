package io.github.flinkverify.benchmark;

import java.io.IOException;

/** Something to measure. */
interface Workload {

  String name();

  /** Adds its rows to the tables, or throws if any of its runs failed. */
  void measure(Bench bench, Tables tables) throws IOException, InterruptedException;
}
