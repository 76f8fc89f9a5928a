package io.github.flinkverify.maven;

import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.maven.jvm.Forks;
import io.github.flinkverify.maven.jvm.Interruption;
import io.github.flinkverify.maven.jvm.Launch;
import io.github.flinkverify.maven.project.Dependencies;
import io.github.flinkverify.maven.project.Listing;
import io.github.flinkverify.maven.project.ManifestMain;
import io.github.flinkverify.maven.project.ParameterNames;
import io.github.flinkverify.maven.project.Reactor;
import io.github.flinkverify.maven.run.RunPlan;
import io.github.flinkverify.maven.run.Secrets;
import io.github.flinkverify.maven.run.Selection;
import io.github.flinkverify.maven.run.TestRun;
import io.github.flinkverify.report.Reports;
import io.github.flinkverify.report.SafeText;
import io.github.flinkverify.report.Totals;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.apache.maven.shared.utils.cli.CommandLineUtils;
import org.jspecify.annotations.Nullable;

/**
 * Checks a job that has no test. It runs the job's main up to execute(), reports what the graph
 * shows, and prints a first test. The pom needs no change.
 */
@Mojo(
    name = "inspect",
    requiresDependencyResolution = ResolutionScope.TEST,
    requiresDirectInvocation = true,
    threadSafe = true)
public final class InspectMojo extends RunMojo {

  private static final String INSPECTION =
      "io.github.flinkverify.datastream.internal.inspect.Inspection";
  private static final String REQUEST = Settings.PREFIX + "inspect.";

  /** The class whose main builds the job. The default is the one in the jar's manifest. */
  @Parameter(property = "flink-verify.mainClass")
  private @Nullable String mainClass;

  /** The arguments of that main, separated by spaces. Quotes keep one together. */
  @Parameter(property = "flink-verify.arguments")
  private @Nullable String arguments;

  /** A recording for each source, as UID=FILE. With them, the job runs under every check. */
  @Parameter(property = "flink-verify.recordings")
  private List<String> recordings = new ArrayList<>();

  /** The recordings' column of timestamps, for a job that relies on those of its sources. */
  @Parameter(property = "flink-verify.timeColumn")
  private @Nullable String timeColumn;

  @Override
  void run() throws IOException, LifecycleExecutionException, MojoFailureException {
    ParameterNames.check(session, goal);
    adopt = false;
    if (mainClass == null || mainClass.isBlank()) {
      mainClass = ManifestMain.of(project).orElse(null);
    }
    Settings.of(systemProperties());
    MavenProject built =
        project.hasLifecyclePhase("compile")
            ? project
            : compilation().runTo("process-classes", project);
    Reactor reactor = new Reactor(session, goal);
    Optional<String> whyNone = whyNoJob();
    if (whyNone.isPresent()) {
      Optional<String> failure = reactor.empty(project, whyNone.get());
      if (failure.isPresent()) {
        throw new MojoFailureException(failure.get());
      }
      getLog().info("This module has no job to inspect.");
      return;
    }
    reactor.content(project);
    Reports.clear(reportsDirectory.toPath());
    Folders.tryToDelete(firstTestFolder());
    Optional<String> failure = failure(inspect(built));
    if (failure.isPresent()) {
      throw new MojoFailureException(failure.get());
    }
  }

  // A job needs nothing of its tests, so their libraries get no chance to clash with ours.
  @Override
  Dependencies dependencies() {
    return new Dependencies(
        project.getArtifacts().stream()
            .filter(it -> !it.getScope().equals("test") && !it.getGroupId().startsWith("org.junit"))
            .toList(),
        goal.getVersion());
  }

  @Override
  Selection selection() {
    return Selection.ofClass(INSPECTION);
  }

  @Override
  Map<String, String> settings() {
    Map<String, String> settings = super.settings();
    // Quick depth would leave out uids, types and keys.
    settings.compute(
        Settings.PREFIX + "depth",
        (name, depth) -> depth == null || depth.equalsIgnoreCase("quick") ? "standard" : depth);
    settings.put(REQUEST + "mainClass", Objects.toString(mainClass, "").strip());
    settings.put(REQUEST + "firstTest", firstTestFolder().toString());
    if (timeColumn != null) {
      settings.put(REQUEST + "timeColumn", timeColumn);
    }
    for (int i = 0; i < recordings.size(); i++) {
      settings.put(key("recording", i), Objects.toString(recordings.get(i), "").strip());
    }
    String[] words = splitArguments();
    for (int i = 0; i < words.length; i++) {
      // Under the name of its option, a value such as a password is masked like any other secret.
      String option = i > 0 && words[i - 1].matches("-[^=]*") ? "." + words[i - 1] : "";
      settings.put(key("argument", i) + option, words[i]);
    }
    return settings;
  }

  @Override
  List<String> repeatArguments() {
    List<String> words = new ArrayList<>(List.of(goal.getPlugin().getId() + ":inspect"));
    words.addAll(super.repeatArguments());
    for (String name : List.of("mainClass", "arguments", "recordings", "timeColumn")) {
      String value = session.getUserProperties().getProperty(Settings.PREFIX + name);
      if (value != null) {
        words.add("-D" + Settings.PREFIX + name + "=" + value);
      }
    }
    return words;
  }

  private Optional<String> whyNoJob() {
    if (mainClass == null) {
      return Optional.of(
          "The pom puts no main class in the jar's manifest. Name the job's with -D"
              + Settings.PREFIX
              + "mainClass.");
    }
    Path compiled =
        Path.of(
            project.getBuild().getOutputDirectory(),
            mainClass.strip().replace('.', '/') + ".class");
    if (session.getProjects().size() > 1 && !Files.exists(compiled)) {
      return Optional.of("It has no class " + mainClass + ".");
    }
    return dependencies().whyNoTests(true);
  }

  private Totals inspect(MavenProject built) throws IOException {
    List<Path> classpath = new ArrayList<>(classpathWithProduct());
    classpath.remove(Files.createDirectories(testClasses()));
    Launch launch = archivedIfSafe(launch(built, classpath, List.of()));
    try (Interruption interruption = new Interruption();
        Forks forks = start(launch)) {
      RunPlan plan = plan(classpath);
      TestRun run = new TestRun(plan, forks, interruption, getLog());
      run.execute();
      forks.quit();
      showFirstTest(new SafeText(Secrets.of(launch, plan.projectCode())));
      Reports reports = run.report();
      GitHubOutput.publish(reports);
      return reports.totals();
    }
  }

  private void showFirstTest(SafeText text) throws IOException {
    for (Path file : Listing.of(List.of(firstTestFolder())).files().keySet()) {
      String source = text.clean(Files.readString(file));
      Files.writeString(file, source);
      getLog().info("");
      getLog().info("A first test, which is also in " + file + ":");
      // With no prefix on its lines, so that it can be pasted.
      System.out.println(System.lineSeparator() + text.forConsole(source));
      super.dependencies().whyNoTests(false).ifPresent(System.out::println);
    }
  }

  private Path firstTestFolder() {
    return Path.of(project.getBuild().getDirectory(), "flink-verify-first-test");
  }

  private String[] splitArguments() {
    try {
      return CommandLineUtils.translateCommandline(arguments);
    } catch (Exception e) {
      // Its message would show the arguments, with any secret among them.
      throw new SetupException(Settings.PREFIX + "arguments has a quote that is not closed.");
    }
  }

  private static String key(String group, int index) {
    return String.format(Locale.ROOT, "%s%s.%05d", REQUEST, group, index);
  }
}
