package io.github.flinkverify.maven;

import io.github.flinkverify.maven.project.Compilation;
import io.github.flinkverify.maven.project.Listing;
import io.github.flinkverify.maven.project.ParameterNames;
import io.github.flinkverify.maven.run.RunPlan;
import io.github.flinkverify.maven.run.Selection;
import io.github.flinkverify.maven.run.Split;
import io.github.flinkverify.report.Reports;
import io.github.flinkverify.spi.Settings;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** The parameters that choose the tests, and share them out. */
@SuppressWarnings("NullAway.Init") // Maven fills in the fields.
abstract class RunMojo extends JvmMojo {

  @Inject LifecycleExecutor lifecycle;

  /**
   * The tests to run, in the syntax of Failsafe's it.test, such as RevenueIT#sums*. It takes the
   * place of the includes and the excludes.
   */
  @Parameter(property = "flink-verify.test")
  private @Nullable String test;

  /** Patterns of the tests to run. The default is every pipeline test, whatever its name. */
  @Parameter(property = "flink-verify.includes")
  private List<String> includes = new ArrayList<>();

  /** Patterns of the tests to leave out. */
  @Parameter(property = "flink-verify.excludes")
  private List<String> excludes = new ArrayList<>();

  /** JUnit tag expressions, of which a test must match one. */
  @Parameter(property = "groups")
  private List<String> groups = new ArrayList<>();

  /** JUnit tag expressions, of which a test must match none. */
  @Parameter(property = "excludedGroups")
  private List<String> excludedGroups = new ArrayList<>();

  /** The part of the tests to run on this machine, such as 2/5. The merge goal joins the parts. */
  @Parameter(property = "flink-verify.shard")
  private @Nullable String shard;

  /** How many JVMs share the tests, each with a cluster of its own. */
  @Parameter(property = "flink-verify.forks", defaultValue = "1")
  private int forks;

  /** The time that a test JVM may spend outside any test, as in a BeforeAll method. */
  @Parameter(property = "flink-verify.setupTimeoutSeconds", defaultValue = "600")
  private int setupTimeoutSeconds;

  int forks() {
    return debug ? 1 : positive("forks", forks);
  }

  /** Refuses what is wrong before any time is spent, and clears the way for the reports. */
  void prepare() throws IOException {
    ParameterNames.check(session, goal);
    Settings.of(systemProperties());
    dependencies().check(adopt);
    Reports.clear(reportsDirectory.toPath());
  }

  Compilation compilation() {
    return new Compilation(lifecycle, session, goal);
  }

  /** Reads the parameters, and the settings among the project's compiled resources. */
  RunPlan plan(List<Path> classpath) throws IOException {
    Path testClasses = testClasses();
    List<Path> projectCode = libraries().those(classpath, false);
    return new RunPlan(
        selection(),
        shard == null || shard.isBlank() ? null : Split.parse(shard),
        forks(),
        debug
            ? Duration.ofDays(1)
            : Duration.ofSeconds(positive("setupTimeoutSeconds", setupTimeoutSeconds)),
        effectiveSettings(projectCode),
        testClasses,
        Path.of(project.getBuild().getOutputDirectory()),
        projectCode,
        reportsDirectory.toPath(),
        project.getArtifactId(),
        Path.of(
            System.getenv().getOrDefault("GITHUB_WORKSPACE", session.getExecutionRootDirectory())),
        project.getTestCompileSourceRoots().stream().map(Path::of).toList(),
        repeatArguments());
  }

  Selection selection() {
    // Surefire reads the same property, and is the one that should leave the pipeline tests out.
    List<String> excluded = new ArrayList<>(excludedGroups);
    excluded.removeIf(tag -> tag == null || tag.strip().equals("flink-verify"));
    return new Selection(
        session.getUserProperties().getProperty(Settings.PREFIX + "test", test),
        includes,
        excludes,
        groups,
        excluded);
  }

  private Settings effectiveSettings(List<Path> projectCode) throws IOException {
    try (URLClassLoader resources = Listing.resourcesOf(projectCode)) {
      return Settings.load(resources, systemProperties(), name -> Optional.empty());
    }
  }

  List<String> repeatArguments() {
    List<String> arguments = new ArrayList<>();
    if (adopt) {
      // The pom does not name this plugin, so Maven cannot find it by its prefix.
      arguments.add(goal.getPlugin().getId() + ":test");
    }
    if (!project.isExecutionRoot()) {
      arguments.addAll(List.of("-pl", ":" + project.getArtifactId(), "-am"));
    }
    List<String> profiles = session.getRequest().getActiveProfiles();
    if (!profiles.isEmpty()) {
      arguments.add("-P" + String.join(",", profiles));
    }
    if (adopt) {
      arguments.add("-D" + Settings.PREFIX + "adopt");
    }
    return arguments;
  }
}
