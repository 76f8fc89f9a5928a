package io.github.flinkverify.maven;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.maven.jvm.ClasspathLibraries;
import io.github.flinkverify.maven.jvm.Forks;
import io.github.flinkverify.maven.jvm.JvmOptions;
import io.github.flinkverify.maven.jvm.Launch;
import io.github.flinkverify.maven.jvm.OutputLog;
import io.github.flinkverify.maven.project.Dependencies;
import io.github.flinkverify.maven.project.OwnTestSettings;
import io.github.flinkverify.maven.project.TestClasspath;
import io.github.flinkverify.maven.run.Secrets;
import io.github.flinkverify.report.SafeText;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.jspecify.annotations.Nullable;

/** The parameters that shape the test JVM. */
@SuppressWarnings("NullAway.Init") // Maven fills in the fields.
abstract class JvmMojo extends SettingsMojo {

  private static final List<String> LOG_LEVELS =
      List.of("OFF", "ERROR", "WARN", "INFO", "DEBUG", "TRACE");

  @Inject private RepositorySystem repositories;
  @Inject private ToolchainManager toolchains;

  /**
   * Options for the test JVM, in which <code>&#64;{name}</code> stands for a property that another
   * plugin has set. The default is the property argLine, where JaCoCo puts its agent.
   */
  @Parameter(property = "flink-verify.argLine")
  private @Nullable String argLine;

  /** System properties for the tests. Those on Maven's command line are passed on too. */
  @Parameter private Map<String, String> systemPropertyVariables = new HashMap<>();

  /** Environment variables for the tests, beyond Maven's own. */
  @Parameter private Map<String, String> environmentVariables = new HashMap<>();

  /** The java executable. The default is that of the build's toolchain, or else Maven's own. */
  @Parameter(property = "flink-verify.jvm")
  private @Nullable File jvm;

  /** What a JDK in toolchains.xml must provide, to run the tests in place of the build's. */
  @Parameter private Map<String, String> jdkToolchain = new HashMap<>();

  /** Makes the test JVM wait for a debugger, and lifts the time limits. */
  @Parameter(property = "flink-verify.debug")
  boolean debug;

  /** The port on localhost at which it waits. */
  @Parameter(property = "flink-verify.debugPort", defaultValue = "5005")
  private int debugPort;

  /** The level of the engine's log, unless the test resources configure Log4j. */
  @Parameter(property = "flink-verify.logLevel", defaultValue = "WARN")
  private String logLevel;

  /** Runs the project's ordinary JUnit tests under the checks, with no change to the project. */
  @Parameter(property = "flink-verify.adopt")
  boolean adopt;

  /** Keeps the libraries' classes in an archive in the local repository, to start sooner. */
  @Parameter(property = "flink-verify.classArchive", defaultValue = "true")
  private boolean classArchive;

  Dependencies dependencies() {
    return new Dependencies(project.getArtifacts(), goal.getVersion());
  }

  /** The same as under adopt, for a project whose pom does not know of flink-verify. */
  List<Path> classpathWithProduct() {
    return TestClasspath.resolve(repositories, session, project, dependencies(), true);
  }

  List<Path> classpath() {
    return TestClasspath.resolve(repositories, session, project, dependencies(), adopt);
  }

  /**
   * The JVM to start.
   *
   * @param built the project with the properties that the plugins before this one have set
   * @param reloaded the entries that are left off the classpath, and loaded afresh for each run
   */
  Launch launch(MavenProject built, List<Path> classpath, List<Path> reloaded) {
    String level = logLevel.toUpperCase(Locale.ROOT);
    if (!LOG_LEVELS.contains(level)) {
      throw SetupException.refusing(
          "logLevel", logLevel, "one of " + String.join(", ", LOG_LEVELS));
    }
    Optional<String> inherited = ownSettings().argLine().filter(line -> argLine == null);
    // Failsafe's can name a property of a later phase, such as that of a coverage agent.
    String unset = inherited.isPresent() ? "" : null;
    List<String> options =
        new ArrayList<>(
            JvmOptions.parse(
                Objects.toString(argLine, inherited.orElse("@{argLine}")),
                name ->
                    session
                        .getUserProperties()
                        .getProperty(name, built.getProperties().getProperty(name, unset))));
    if (!options.contains("-da") && !options.contains("-disableassertions")) {
      options.addAll(
          0,
          JvmOptions.ownAssertions(
              reloaded.isEmpty() ? libraries().those(classpath, false) : reloaded));
    }
    if (!reloaded.isEmpty()) {
      // The JDK's caches refer softly to the classes of earlier runs.
      options.add(0, "-XX:SoftRefLRUPolicyMSPerMB=0");
    }
    if (debug) {
      options.add(JvmOptions.debugger(debugPort));
    }
    Map<String, String> added =
        ownSettings().below(withoutNulls(environmentVariables), "environmentVariables");
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(added);
    return new Launch(
        java(),
        JvmOptions.of(options, environment, dependencies().hasSpark()),
        classpath,
        added,
        project.getBasedir().toPath(),
        new ForkMessage.Start(
            systemProperties(),
            level,
            project.getBuild().getTestOutputDirectory(),
            reloaded.stream().map(Path::toString).toList()),
        null);
  }

  ClasspathLibraries libraries() {
    return new ClasspathLibraries(
        session.getRepositorySession().getLocalRepository().getBasedir().toPath());
  }

  /** The launch with an archive, unless the order of its classpath rules one out. */
  Launch archivedIfSafe(Launch launch) {
    return classArchive && libraries().canComeFirst(launch.classpath()) ? archived(launch) : launch;
  }

  Launch archived(Launch launch) {
    // Only the deeper runs load the code for checkpoints and RocksDB.
    boolean quick = Settings.of(launch.start().properties()).depth() == Depth.QUICK;
    String build = Long.toString(session.getStartTime().toInstant().toEpochMilli());
    return classArchive
        ? libraries().archived(launch, (quick ? "quick" : "deep") + adopt, build)
        : launch;
  }

  Path testClasses() {
    return Path.of(project.getBuild().getTestOutputDirectory());
  }

  Forks start(Launch launch) throws IOException {
    if (debug) {
      getLog().info("The test JVM waits for a debugger at localhost:" + debugPort);
    }
    Path log = reportsDirectory.toPath().resolve("output.log");
    List<Path> projectCode = new ArrayList<>(libraries().those(launch.classpath(), false));
    launch.start().reloaded().forEach(entry -> projectCode.add(Path.of(entry)));
    return new Forks(
        launch, new OutputLog(log, new SafeText(Secrets.of(launch, projectCode))::clean));
  }

  Map<String, String> systemProperties() {
    Map<String, String> properties =
        ownSettings().below(withoutNulls(systemPropertyVariables), "systemPropertyVariables");
    properties.putIfAbsent("basedir", project.getBasedir().getPath());
    session
        .getUserProperties()
        .stringPropertyNames()
        .forEach(name -> properties.put(name, session.getUserProperties().getProperty(name)));
    // The JVM has read these by the time it hears from Maven, and has a folder of its own.
    properties.keySet().removeAll(List.of("java.io.tmpdir", "java.class.path", "user.dir"));
    properties.putAll(settings());
    properties.put(Settings.PREFIX + "adopt", String.valueOf(adopt));
    if (debug) {
      properties.put(Settings.PREFIX + "timeoutSeconds", "86400");
    }
    return properties;
  }

  static int positive(String name, int value) {
    if (value < 1) {
      throw SetupException.refusing(name, value, "at least 1");
    }
    return value;
  }

  private OwnTestSettings ownSettings() {
    return adopt ? OwnTestSettings.of(project) : OwnTestSettings.NONE;
  }

  private Path java() {
    if (jvm != null) {
      return jvm.toPath();
    }
    Toolchain toolchain =
        jdkToolchain.isEmpty()
            ? toolchains.getToolchainFromBuildContext("jdk", session)
            : toolchains.getToolchains(session, "jdk", jdkToolchain).stream()
                .findFirst()
                .orElseThrow(
                    () -> new SetupException("No JDK in toolchains.xml provides " + jdkToolchain));
    if (toolchain == null) {
      return Path.of(
          System.getProperty("java.home"), "bin", File.separatorChar == '/' ? "java" : "java.exe");
    }
    String java = toolchain.findTool("java");
    if (java == null) {
      throw new SetupException("The toolchain " + toolchain + " has no java executable.");
    }
    return Path.of(java);
  }

  // Maven gives an empty element as null.
  private static Map<String, String> withoutNulls(Map<String, String> values) {
    Map<String, String> filled = new TreeMap<>();
    values.forEach((name, value) -> filled.put(name, Objects.toString(value, "")));
    return filled;
  }
}
