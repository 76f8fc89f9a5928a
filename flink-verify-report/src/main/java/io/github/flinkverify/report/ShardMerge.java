package io.github.flinkverify.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Joins the reports of a split run, and only if they are all of it and nothing else. */
final class ShardMerge {

  private static final int MISSING_NAMED = 20;

  private ShardMerge() {}

  static Report of(List<Path> places) throws IOException {
    List<Part> parts = new ArrayList<>();
    for (Path file : find(places)) {
      parts.add(Part.read(file));
    }
    if (parts.isEmpty()) {
      throw new IOException("There is no " + ReportJson.FILE + " to merge in " + places + ".");
    }
    parts.sort(
        comparing((Part part) -> part.report.module()).thenComparingInt(it -> it.shard.index()));
    requireSame(parts, "number of shards", part -> part.shard.count());
    requireSame(parts, "seed", part -> part.report.seed());
    Map<String, List<Part>> modules = new TreeMap<>();
    parts.forEach(
        part -> modules.computeIfAbsent(part.report.module(), it -> new ArrayList<>()).add(part));
    for (List<Part> module : modules.values()) {
      requireSame(module, "depth", part -> part.report.depth());
      requireSame(module, "digest of the tests and code", part -> part.shard.suite());
      requireEachOnce(module);
    }
    return join(parts, modules.keySet());
  }

  private static List<Path> find(List<Path> places) throws IOException {
    List<Path> files = new ArrayList<>();
    Set<Path> seen = new HashSet<>();
    for (Path place : places) {
      if (!Files.exists(place)) {
        throw new IOException(place + " does not exist, so its shards cannot be merged.");
      }
      try (Stream<Path> found =
          Files.isDirectory(place)
              ? Files.walk(place.toRealPath()).filter(path -> path.endsWith(ReportJson.FILE))
              : Stream.of(place)) {
        for (Path file : found.sorted().toList()) {
          if (seen.add(file.toRealPath())) {
            files.add(file);
          }
        }
      } catch (UncheckedIOException e) {
        throw new IOException(place + " cannot be searched for reports: " + e.getCause(), e);
      }
    }
    return files;
  }

  private static void requireSame(List<Part> parts, String what, Function<Part, Object> value)
      throws IOException {
    Part first = parts.getFirst();
    for (Part other : parts) {
      if (!Objects.equals(value.apply(first), value.apply(other))) {
        throw new IOException(
            "These shards come from different runs: the %s is %s in %s, and %s in %s."
                .formatted(what, value.apply(first), first.file, value.apply(other), other.file));
      }
    }
  }

  private static void requireEachOnce(List<Part> module) throws IOException {
    Map<Integer, Part> found = new TreeMap<>();
    for (Part part : module) {
      Part twin = found.put(part.shard.index(), part);
      if (twin != null) {
        throw new IOException(
            part.name() + " is there twice: " + twin.file + " and " + part.file + ".");
      }
    }
    Part first = module.getFirst();
    int count = first.shard.count();
    if (found.size() < count) {
      String missing =
          IntStream.rangeClosed(1, count)
              .filter(index -> !found.containsKey(index))
              .limit(MISSING_NAMED)
              .mapToObj(index -> index + "/" + count)
              .collect(joining(", "));
      throw new IOException(
          "Missing shards of %s: %s%s. Check that every CI job ran and uploaded its %s."
              .formatted(
                  first.report.module(),
                  missing,
                  count - found.size() > MISSING_NAMED ? " and more" : "",
                  ReportJson.FILE));
    }
  }

  private static Report join(List<Part> parts, Collection<String> modules) {
    List<Report> reports = parts.stream().map(Part::report).toList();
    return new Report(
        Report.SCHEMA_VERSION,
        String.join(", ", modules),
        reports.stream().map(Report::depth).distinct().collect(joining(", ")),
        reports.getFirst().seed(),
        null,
        reports.stream().map(Report::started).min(naturalOrder()).orElseThrow(),
        reports.stream().mapToLong(Report::millis).sum(),
        parts.stream()
            .flatMap(part -> part.report.problems().stream().map(it -> part.name() + ": " + it))
            .toList(),
        reports.stream()
            .flatMap(report -> report.tests().stream())
            .sorted(comparing(Report.Test::className))
            .toList());
  }

  private record Part(Path file, Report report, Shard shard) {

    static Part read(Path file) throws IOException {
      Report report = ReportJson.read(file);
      Shard shard = report.shard();
      if (shard == null) {
        throw new IOException(
            file + " is not a shard: it is already merged, or ran without flink-verify.shard.");
      }
      if (shard.index() < 1 || shard.index() > shard.count()) {
        throw new IOException(
            file + " calls itself shard " + shard.index() + "/" + shard.count() + ".");
      }
      return new Part(file, report, shard);
    }

    String name() {
      return "Shard " + shard.index() + "/" + shard.count() + " of " + report.module();
    }
  }
}
