package io.github.flinkverify.maven;

import io.github.flinkverify.internal.check.upgrade.BaselineFolder;
import io.github.flinkverify.maven.jvm.Forks;
import io.github.flinkverify.maven.jvm.Interruption;
import io.github.flinkverify.maven.jvm.Launch;
import io.github.flinkverify.maven.project.BuildGate;
import io.github.flinkverify.maven.project.Listing;
import io.github.flinkverify.maven.project.Reactor;
import io.github.flinkverify.maven.run.RunPlan;
import io.github.flinkverify.maven.run.TestRun;
import io.github.flinkverify.report.Reports;
import io.github.flinkverify.report.Totals;
import io.github.flinkverify.spi.SetupException;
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
import org.jspecify.annotations.Nullable;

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
    BuildGate.open(project);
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
    prepare();
    Optional<String> failure = failure(test());
    if (failure.isPresent()) {
      BuildGate.fail(failure.get(), session, goal, lifecycle);
    }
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
    List<Path> classpath = classpath();
    try (Interruption interruption = new Interruption();
        Forks forks = compileAndStart(classpath)) {
      RunPlan plan = plan(classpath);
      TestRun run = new TestRun(plan, forks, interruption, getLog());
      run.execute();
      forks.quit();
      if (plan.settings().storeBaselines()) {
        // An interrupted JVM is killed, and gets no chance to tidy up.
        forks.killBusy();
        BaselineFolder.sweep(project.getBasedir().toPath().resolve(plan.settings().baselines()));
      }
      if (run.foundNone()) {
        noTests(plan.selection().whyNone(adopt)).ifPresent(run::fail);
      } else {
        reactor().content(project);
      }
      Reports reports = run.report();
      GitHubOutput.publish(reports);
      if (run.checkedAnything()) {
        forks.archiveClasses(getLog(), interruption);
      }
      return reports.totals();
    }
  }

  private Forks compileAndStart(List<Path> classpath)
      throws IOException, LifecycleExecutionException {
    if (!compilation().isDue(project)) {
      return start(settledLaunch(project, classpath));
    }
    // The cluster starts while Maven compiles, but is kept only if compiling changed nothing.
    Listing before = Listing.of(outputFolders());
    Forks early = startEarly(classpath);
    Launch launch;
    try {
      launch = settledLaunch(compilation().run(project), classpath);
      if (early != null
          && early.launch().equals(launch)
          && before.equals(Listing.of(outputFolders()))) {
        Forks kept = early;
        early = null;
        return kept;
      }
    } finally {
      if (early != null) {
        early.close();
      }
    }
    return start(launch);
  }

  private Launch settledLaunch(MavenProject built, List<Path> classpath) throws IOException {
    Files.createDirectories(testClasses());
    return archivedIfSafe(launch(built, classpath, List.of()));
  }

  private @Nullable Forks startEarly(List<Path> classpath) throws IOException {
    if (debug || !Files.isDirectory(testClasses())) {
      return null;
    }
    try {
      return start(archived(launch(project, classpath, List.of())));
    } catch (SetupException e) {
      // The argLine can need a property that a plugin has yet to set. If not, this comes again.
      return null;
    }
  }

  private List<Path> outputFolders() {
    return List.of(testClasses(), Path.of(project.getBuild().getOutputDirectory()));
  }

  private Optional<String> noTests(String reason) {
    return reactor().empty(project, reason).filter(why -> failIfNoTests);
  }

  private Reactor reactor() {
    return new Reactor(session, goal);
  }
}
