package io.github.flinkverify.maven;

import io.github.flinkverify.report.Reports;
import io.github.flinkverify.report.SafeText;
import io.github.flinkverify.report.Totals;
import io.github.flinkverify.spi.SetupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Joins the reports of a run's shards into one. It fails if a shard is missing, or failed. */
@Mojo(name = "merge", aggregator = true, threadSafe = true)
public final class MergeMojo extends ReportingMojo {

  /** The report.json files of the shards, or folders that hold them at any depth. */
  @Parameter(property = "flink-verify.shards")
  private List<File> shards = new ArrayList<>();

  @Override
  void run() throws IOException, MojoFailureException {
    if (shards.isEmpty()) {
      throw new SetupException("Name the folder of the shards' reports: -Dflink-verify.shards=DIR");
    }
    Path merged = reportsDirectory.toPath().normalize();
    List<Path> places = shards.stream().map(shard -> shard.toPath().normalize()).toList();
    for (Path place : places) {
      if (merged.resolve("report.json").startsWith(place)) {
        throw new SetupException(
            "The merged reports would go to %s, among the shards in %s. Keep the two apart."
                .formatted(merged, place));
      }
    }
    Reports.clear(merged);
    Reports reports = Reports.merge(places);
    reports.writeTo(merged);
    GitHubOutput.publish(reports);
    Totals totals = reports.totals();
    SafeText text = new SafeText(List.of());
    totals.problems().forEach(problem -> getLog().error(text.forConsole(problem)));
    reports.coverage().ifPresent(line -> getLog().info(text.forConsole(line)));
    getLog().info(totals.line());
    Optional<String> failure = failure(totals);
    if (failure.isPresent()) {
      throw new MojoFailureException(failure.get());
    }
  }
}
