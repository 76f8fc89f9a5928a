package io.github.flinkverify.maven;

import io.github.flinkverify.maven.jvm.Forks;
import io.github.flinkverify.maven.jvm.Interruption;
import io.github.flinkverify.maven.project.SourceChanges;
import io.github.flinkverify.maven.run.RunPlan;
import io.github.flinkverify.maven.run.TestRun;
import io.github.flinkverify.report.Reports;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/**
 * Keeps a cluster warm, and on each save compiles and runs the selected tests again, until Maven is
 * stopped. Of several modules, it runs the tests of the last.
 */
@Mojo(
    name = "watch",
    requiresDependencyResolution = ResolutionScope.TEST,
    requiresDirectInvocation = true,
    threadSafe = true)
public final class WatchMojo extends RunMojo {

  @Override
  void run() throws IOException, LifecycleExecutionException {
    List<MavenProject> all = session.getProjects();
    if (!project.equals(all.getLast())) {
      compilation().run(project);
      return;
    }
    Optional<String> whyNone = dependencies().whyNoTests(adopt);
    if (whyNone.isPresent()) {
      throw new SetupException(
          "Watching " + project.getArtifactId() + "; choose another with -pl. " + whyNone.get());
    }
    prepare();
    List<MavenProject> modules =
        new ArrayList<>(session.getProjectDependencyGraph().getUpstreamProjects(project, true));
    modules.add(project);
    try (Interruption interruption = new Interruption()) {
      watch(modules, interruption);
    } catch (InterruptedException e) {
      getLog().info("Stopped watching.");
    }
  }

  // Only the JVM that discovers the tests loads them afresh.
  @Override
  int forks() {
    return 1;
  }

  private void watch(List<MavenProject> modules, Interruption interruption)
      throws IOException, InterruptedException {
    SourceChanges sources = new SourceChanges(modules);
    Optional<MavenProject> built = compile(List.of(project));
    while (built.isEmpty()) {
      awaitSave(sources, interruption);
      built = compile(modules);
    }
    List<Path> classpath = classpath();
    List<Path> kept = libraries().those(classpath, true);
    List<Path> reloaded = libraries().those(classpath, false);
    Files.createDirectories(testClasses());
    try (Forks forks = start(archived(launch(built.get(), kept, reloaded)))) {
      while (true) {
        test(classpath, forks, interruption);
        do {
          awaitSave(sources, interruption);
        } while (compile(modules).isEmpty());
      }
    }
  }

  private void awaitSave(SourceChanges sources, Interruption interruption)
      throws IOException, InterruptedException {
    getLog().info("Waiting for a change. Ctrl-C stops.");
    // The compiler's garbage would swell Maven's heap past a gigabyte, and it would stay so.
    System.gc();
    while (!sources.haveChanged()) {
      interruption.pause(sources.pauseMillis());
    }
    Reports.clear(reportsDirectory.toPath());
  }

  private Optional<MavenProject> compile(List<MavenProject> modules) {
    try {
      MavenProject built = project;
      for (MavenProject module : modules) {
        built = compilation().run(module);
      }
      return Optional.of(built);
    } catch (LifecycleExecutionException e) {
      getLog().error(e.getMessage());
      return Optional.empty();
    }
  }

  private void test(List<Path> classpath, Forks forks, Interruption interruption)
      throws IOException, InterruptedException {
    RunPlan plan;
    try {
      plan = plan(classpath);
    } catch (SetupException e) {
      getLog().error(e.getMessage());
      return;
    }
    TestRun run = new TestRun(plan, forks, interruption, getLog());
    run.execute();
    if (run.foundNone()) {
      run.fail(plan.selection().whyNone(adopt));
    }
    run.report();
    if (run.wasInterrupted()) {
      throw new InterruptedException();
    }
  }
}
