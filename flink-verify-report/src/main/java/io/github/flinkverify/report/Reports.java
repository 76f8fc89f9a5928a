package io.github.flinkverify.report;

import io.github.flinkverify.internal.verdict.TestResult;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The reports of one run. The message of each exception is fit to show to the user. */
public final class Reports {

  private final Report report;

  private Reports(Report report) {
    this.report = report;
  }

  /** The reports of a run, with the secrets of {@code text} masked in all of them. */
  public static Reports of(RunFacts run, List<TestResult> results, SafeText text) {
    return new Reports(new Reporter(run, text).report(results));
  }

  /**
   * Removes an earlier run's reports, so that none can pass for the coming run's.
   *
   * @throws IOException if the folder cannot be made or written to
   */
  public static void clear(Path folder) throws IOException {
    new ReportFolder(folder).clear();
  }

  /**
   * Merges the shards of one run. They may cover several modules.
   *
   * @param places {@code report.json} files, or folders that hold them at any depth
   * @throws IOException if a shard is missing, repeated, damaged or from another run
   */
  public static Reports merge(List<Path> places) throws IOException {
    return new Reports(ShardMerge.of(places));
  }

  /** Loads and runs the code that writes reports. Call it while waiting for the tests. */
  public static void warmUp() {
    WarmUp.run();
  }

  /**
   * On GitHub Actions, prints annotations and adds to the step summary. Elsewhere it does nothing.
   *
   * @param out what reaches the runner as the step's output
   */
  public void publishToGitHub(
      Map<String, String> environment, PrintStream out, CommandSyntax syntax) throws IOException {
    GitHubActions.publish(report, environment, out, syntax);
  }

  /** Writes every report file, in place of any that are there. */
  public void writeTo(Path folder) throws IOException {
    new ReportFolder(folder).write(report);
  }

  /** One line on how much was checked, unless no check applied to any test. */
  public Optional<String> coverage() {
    return Optional.ofNullable(Coverage.line(report.tests()));
  }

  /** The counts, and whether the run failed. */
  public Totals totals() {
    return report.totals();
  }
}
