package io.github.flinkverify.maven;

import io.github.flinkverify.engine.Settings;
import io.github.flinkverify.maven.jvm.Forks;
import io.github.flinkverify.maven.project.Gate;
import io.github.flinkverify.maven.project.ParameterNames;
import io.github.flinkverify.maven.project.Reactor;
import io.github.flinkverify.maven.run.Interruption;
import io.github.flinkverify.maven.run.Plan;
import io.github.flinkverify.maven.run.TestRun;
import io.github.flinkverify.report.Reports;
import io.github.flinkverify.report.Totals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/**
 * Runs the pipeline tests in a JVM of their own, and fails the build on what they find. From the
 * command line, it compiles them first.
 */
@Mojo(
    name = "test",
    defaultPhase = LifecyclePhase.INTEGRATION_TEST,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
public class TestMojo extends RunMojo {

  /** Skips the pipeline tests. */
  @Parameter(property = "flink-verify.skip")
  private boolean skip;

  /** Skips them along with all other tests. */
  @Parameter(property = "skipTests")
  private boolean skipTests;

  /** Skips them along with Failsafe's tests. */
  @Parameter(property = "skipITs")
  private boolean skipITs;

  @Parameter(defaultValue = "${maven.test.skip}", readonly = true)
  private boolean testsAreNotCompiled;

  /** Whether the build fails if none of its modules has a pipeline test to run. */
  @Parameter(property = "flink-verify.failIfNoTests", defaultValue = "true")
  private boolean failIfNoTests;

  @Override
  void run() throws IOException, LifecycleExecutionException, MojoFailureException {
    Gate.open(project);
    if (skip || skipTests || skipITs || testsAreNotCompiled) {
      reactor().content(project);
      passOver("Pipeline tests are skipped.");
      return;
    }
    if (reportsDirectory.exists()) {
      Reports.clear(reportsDirectory.toPath());
    }
    Optional<String> whyNone =
        project.getPackaging().equals("pom") && !Files.isDirectory(testClasses())
            ? Optional.of("The module has the packaging pom.")
            : dependencies().whyNoTests(adopt);
    if (whyNone.isPresent()) {
      Optional<String> failure = noTests(whyNone.get());
      if (failure.isPresent()) {
        throw new MojoFailureException(failure.get());
      }
      passOver("This module has no pipeline tests.");
      return;
    }
    ParameterNames.check(session, goal);
    Settings.of(systemProperties());
    dependencies().check(adopt);
    Reports.clear(reportsDirectory.toPath());
    judge(test());
  }

  // Called from the command line, this goal is all that compiles a module for those that need it.
  private void passOver(String message) throws LifecycleExecutionException {
    if (compilation().isDue(project)
        && !session.getProjectDependencyGraph().getDownstreamProjects(project, false).isEmpty()) {
      compilation().run(project);
    }
    getLog().info(message);
  }

  private Totals test() throws IOException, LifecycleExecutionException {
    try (Interruption interruption = new Interruption();
        Forks forks = compileAndStart()) {
      Plan plan = plan();
      TestRun run = new TestRun(plan, forks, interruption, getLog());
      run.execute();
      forks.quit();
      if (run.foundNone()) {
        noTests(plan.selection().whyNone()).ifPresent(run::fail);
      } else {
        reactor().content(project);
      }
      return run.report();
    }
  }

  private Forks compileAndStart() throws IOException, LifecycleExecutionException {
    List<Path> classpath = classpath();
    MavenProject built = compilation().isDue(project) ? compilation().run(project) : project;
    Files.createDirectories(testClasses());
    return start(launch(built, classpath, List.of()));
  }

  private void judge(Totals totals) throws MojoFailureException {
    if (!totals.failed()) {
      return;
    }
    String failure =
        (totals.problems().isEmpty()
                ? totals.failures()
                    + totals.errors()
                    + " of "
                    + totals.tests()
                    + " pipeline tests failed."
                : "The pipeline tests could not all be run, for the reason above.")
            + " See "
            + reportsDirectory;
    if (testFailureIgnore && totals.problems().isEmpty()) {
      getLog().warn(failure);
    } else {
      Gate.fail(failure, session, goal, lifecycle);
    }
  }

  private Optional<String> noTests(String reason) {
    return reactor().empty(project, reason).filter(why -> failIfNoTests);
  }

  private Reactor reactor() {
    return new Reactor(session, goal);
  }

  private Path testClasses() {
    return Path.of(project.getBuild().getTestOutputDirectory());
  }
}
