package io.github.flinkverify.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command. Progress goes to standard error, and Markdown tables to standard output. */
@Command(name = "benchmark/run", sortOptions = false)
public final class Benchmark implements Callable<Integer> {

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "A workload, or the start of several names. The default is all.")
  private List<String> selected = new ArrayList<>();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Timed runs of each side, of which the median counts. The default is 3.")
  private int rounds = 3;

  @Option(names = "--smoke", description = "Tiny sizes, to check that the workloads run.")
  private boolean smoke;

  @Option(
      names = "-D",
      paramLabel = "NAME=VALUE",
      description = "A property for every Maven run, such as flink.version.")
  private List<String> properties = new ArrayList<>();

  @Option(names = "--help", usageHelp = true, description = "Shows this, with the workloads.")
  boolean help;

  private Benchmark() {}

  /** Runs the workloads that the arguments select. */
  public static void main(String[] arguments) {
    CommandLine command = new CommandLine(new Benchmark());
    command.getCommandSpec().usageMessage().footer("Workloads: " + names());
    System.exit(command.execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException {
    List<Workload> all = Workloads.all(smoke);
    for (String prefix : selected) {
      if (all.stream().noneMatch(workload -> workload.name().startsWith(prefix))) {
        System.err.println("No workload starts with " + prefix + ". There are: " + names());
        return 2;
      }
    }
    if (rounds < 1) {
      System.err.println("--rounds must be at least 1.");
      return 2;
    }
    List<String> arguments = new ArrayList<>();
    arguments.add("-Dbenchmarked.version=" + System.getProperty("benchmark.version"));
    properties.forEach(property -> arguments.add("-D" + property));
    Bench bench = new Bench(Path.of(System.getProperty("benchmark.home")), arguments, rounds);
    Tables tables = new Tables();
    int status = 0;
    for (Workload workload : all) {
      if (selected.isEmpty() || selected.stream().anyMatch(workload.name()::startsWith)) {
        System.err.println("Running " + workload.name());
        try {
          workload.measure(bench, tables);
        } catch (IOException | IllegalStateException e) {
          System.err.println(workload.name() + " failed, and has no figures. " + e.getMessage());
          status = 1;
        }
      }
    }
    System.out.printf(
        "%nJava %s on %s, %d cores. Rounds: %d.%s%n",
        Runtime.version(),
        System.getProperty("os.name"),
        Runtime.getRuntime().availableProcessors(),
        rounds,
        smoke ? " These are smoke sizes." : "");
    tables.print(System.out);
    return status;
  }

  private static String names() {
    return Workloads.all(false).stream().map(Workload::name).collect(joining(", "));
  }
}
