package io.github.flinkverify.report;

import io.github.flinkverify.finding.TestResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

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

  /** Writes every report file, in place of any that are there. */
  public void writeTo(Path folder) throws IOException {
    new ReportFolder(folder).write(report);
  }

  /** The counts, and whether the run failed. */
  public Totals totals() {
    return report.totals();
  }
}
