package io.github.flinkverify.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** The rounds of one command. */
final class Runs {

  private final Project project;
  private final String[] arguments;
  private final List<Project.Run> done = new ArrayList<>();

  Runs(Project project, String... arguments) {
    this.project = project;
    this.arguments = arguments;
  }

  /** Runs the commands in turn, so that a change in the machine's pace touches them all. */
  static void take(int rounds, List<Runs> commands) throws IOException, InterruptedException {
    for (Runs command : commands) {
      command.project.prime(command.arguments);
    }
    for (int round = 0; round < rounds; round++) {
      for (Runs command : commands) {
        command.done.add(command.project.run(command.arguments));
      }
    }
  }

  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  int tests() {
    return done.getFirst().tests();
  }

  double seconds() {
    return median(done.stream().mapToDouble(Project.Run::seconds));
  }

  double figure(String name) {
    return median(done.stream().mapToDouble(run -> run.figure(name)));
  }
}
