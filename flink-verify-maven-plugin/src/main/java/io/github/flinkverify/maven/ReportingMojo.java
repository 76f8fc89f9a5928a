package io.github.flinkverify.maven;

import io.github.flinkverify.report.Totals;
import io.github.flinkverify.spi.SetupException;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** What the goals that write reports have in common. */
@SuppressWarnings("NullAway.Init") // Maven fills in the fields.
abstract class ReportingMojo extends AbstractMojo {

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  MavenSession session;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  MojoExecution goal;

  /** The folder of the reports, and of the log of the test JVM. */
  @Parameter(
      property = "flink-verify.reportsDirectory",
      defaultValue = "${project.build.directory}/flink-verify-reports")
  File reportsDirectory;

  /** Lets the build go on when tests fail. A run that could not be completed still fails it. */
  @Parameter(property = "maven.test.failure.ignore")
  private boolean testFailureIgnore;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    try {
      run();
    } catch (SetupException | IOException e) {
      throw new MojoExecutionException(e.getMessage(), e);
    } catch (LifecycleExecutionException e) {
      throw new MojoFailureException("The tests could not be compiled", e);
    }
  }

  abstract void run() throws IOException, LifecycleExecutionException, MojoFailureException;

  /** Why the build must fail, if it must. */
  Optional<String> failure(Totals totals) {
    String see = " See " + reportsDirectory;
    if (!totals.problems().isEmpty()) {
      return Optional.of("The pipeline tests could not all be run, for the reason above." + see);
    }
    if (!totals.failed()) {
      return Optional.empty();
    }
    int failed = totals.failures() + totals.errors();
    String failure = failed + " of " + totals.tests() + " pipeline tests failed." + see;
    if (testFailureIgnore) {
      getLog().warn(failure);
      return Optional.empty();
    }
    return Optional.of(failure);
  }
}
