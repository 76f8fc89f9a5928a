package io.github.flinkverify.benchmark;

import static java.util.Comparator.reverseOrder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Lays out projects under {@code target/projects}, where they stay to be looked at or profiled.
 *
 * @param arguments for every Maven run
 */
record Bench(Path home, List<String> arguments, int rounds) {

  /** A new project that has had one untimed run, so it is compiled and nothing is left to fetch. */
  Project project(String name, Sources sources, Side side, String... more)
      throws IOException, InterruptedException {
    Path workloads = home.resolve("workloads");
    Path folder =
        home.resolve("target/projects").resolve(name + "-" + side.name().toLowerCase(Locale.ROOT));
    delete(folder);
    Path tests = Files.createDirectories(folder.resolve("src/test/java/workload"));
    Files.copy(workloads.resolve("pom.xml"), folder.resolve("pom.xml"));
    List<String> parts = new ArrayList<>(sources.profiles());
    parts.addAll(List.of("common", sources.folder(), sources.folder() + "/" + side.runner));
    if (sources.profiles().contains("flink")) {
      parts.addAll(List.of("sides/" + side.runner, "sides/" + side.folder));
    }
    for (String part : parts) {
      copySources(workloads.resolve(part), tests, sources.copies());
    }
    if (side == Side.INSPECT) {
      copySources(
          workloads.resolve("inspected"),
          Files.createDirectories(folder.resolve("src/main/java/workload")),
          1);
    }
    StringBuilder cases = new StringBuilder();
    sources
        .sizes()
        .forEach((size, value) -> cases.append("case \"" + size + "\" -> " + value + ";"));
    Path sizes = tests.resolve("Sizes.java");
    Files.writeString(sizes, Files.readString(sizes).replace("// SIZES", cases));

    List<String> options = new ArrayList<>(arguments);
    options.addAll(List.of(more));
    options.add("-P" + side.runner);
    for (String profile : sources.profiles()) {
      options.add("-P" + profile + (side == Side.VERIFY ? ",verify-" + profile : ""));
    }
    Project project = new Project(folder, side, options, false);
    project.warmUp();
    return project;
  }

  private static void copySources(Path from, Path to, int copies) throws IOException {
    if (!Files.isDirectory(from)) {
      return;
    }
    try (Stream<Path> files = Files.list(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = file.getFileName().toString().replace(".java", "");
        String code = Files.readString(file);
        boolean test = name.endsWith("IT");
        for (int copy = 1; copy <= (test ? copies : 1); copy++) {
          String renamed = test ? name.replaceFirst("IT$", "_" + copy + "IT") : name;
          Files.writeString(to.resolve(renamed + ".java"), code.replace(name, renamed));
        }
      }
    }
  }

  static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
