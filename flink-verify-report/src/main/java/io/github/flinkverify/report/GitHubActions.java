package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Annotations on the tests' lines, and the step summary. */
final class GitHubActions {

  // GitHub shows ten annotations of each level for a step, and drops a summary above 1 MiB.
  private static final int ANNOTATIONS = 10;
  private static final int SUMMARY_FAULTS = 20;

  private GitHubActions() {}

  static void publish(
      Report report, Map<String, String> environment, PrintStream out, CommandSyntax syntax)
      throws IOException {
    if (!"true".equals(environment.get("GITHUB_ACTIONS"))) {
      return;
    }
    Overview overview = Overview.of(report);
    Stream.concat(
            overview.problems().stream()
                .map(it -> command(syntax, "error", null, "flink-verify", it)),
            annotations(overview.errors(), syntax))
        .limit(ANNOTATIONS)
        .forEach(out::println);
    annotations(overview.warnings(), syntax).limit(ANNOTATIONS).forEach(out::println);
    out.flush();
    String summary = environment.get("GITHUB_STEP_SUMMARY");
    if (summary != null && !summary.isBlank()) {
      append(overview, Path.of(summary));
    }
  }

  private static Stream<String> annotations(List<Fault> faults, CommandSyntax syntax) {
    return FaultGroup.inTurns(faults).stream()
        .map(fault -> {
          Report.Test test = fault.places().getFirst().test();
          int others = fault.places().size() - 1;
          return command(
              syntax,
              fault.finding().isError() ? "error" : "warning",
              test.source(),
              fault.finding().heading(test),
              fault.message()
                  + (others == 0 ? "" : "\nAlso in " + Words.count(others, "other test") + ".")
                  + "\nRepeat: "
                  + test.repeat());
        });
  }

  private static String command(
      CommandSyntax syntax,
      String level,
      Report.@Nullable Source source,
      String title,
      String message) {
    Map<String, String> properties = new LinkedHashMap<>();
    if (source != null) {
      properties.put("file", source.file());
      properties.put("line", Integer.toString(source.line()));
    }
    properties.put("title", title);
    return syntax.spell(level, properties, message);
  }

  private static void append(Overview overview, Path file) throws IOException {
    StringWriter summary = new StringWriter();
    MustacheTemplates.render(
        MustacheTemplates.compile("summary"),
        Map.of(
            "overview", overview,
            "shownErrors", Shown.of(overview.errors()),
            "shownWarnings", Shown.of(overview.warnings())),
        summary);
    // In one write, which Files.writeString is not: modules built in parallel share the file.
    try (OutputStream out = Files.newOutputStream(file, CREATE, APPEND)) {
      out.write(summary.toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new IOException("The step summary cannot be written to " + file + ": " + e, e);
    }
  }

  /** The first faults of a list, and how many were left out. */
  record Shown(List<Fault> faults, int more) {

    static Shown of(List<Fault> all) {
      int shown = Math.min(SUMMARY_FAULTS, all.size());
      return new Shown(FaultGroup.inTurns(all).subList(0, shown), all.size() - shown);
    }
  }
}
