package io.github.flinkverify.maven;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * The parameters that the test JVM reads as {@link Settings}. They are text and have no defaults
 * here, so that one place checks them, and {@code junit-platform.properties} fills the gaps.
 */
abstract class SettingsMojo extends ReportingMojo {

  /** The number of task managers in the shared cluster. The default is 1. */
  @Parameter(property = "flink-verify.taskManagers")
  private @Nullable String taskManagers;

  /** The slots of each task manager. The default leaves room for rescaling. */
  @Parameter(property = "flink-verify.slots")
  private @Nullable String slots;

  /** The parallelism of the jobs. The default is 2. */
  @Parameter(property = "flink-verify.parallelism")
  private @Nullable String parallelism;

  /** How many classes a JVM runs at once. Above 1, they must share no static state. */
  @Parameter(property = "flink-verify.concurrentClasses")
  private @Nullable String concurrentClasses;

  /** How much each test is put through: quick, standard or thorough. The default is standard. */
  @Parameter(property = "flink-verify.depth")
  private @Nullable String depth;

  /** The seed of the search at thorough depth. The default is 1. */
  @Parameter(property = "flink-verify.seed")
  private @Nullable String seed;

  /** The time that one run of a test may take. The default is 120. */
  @Parameter(property = "flink-verify.timeoutSeconds")
  private @Nullable String timeoutSeconds;

  /** The time that thorough depth may search for, in each test. The default is 10. */
  @Parameter(property = "flink-verify.budgetSeconds")
  private @Nullable String budgetSeconds;

  /** One result of that search to repeat, as a finding prints it. */
  @Parameter(property = "flink-verify.schedule")
  private @Nullable String schedule;

  /** The most characters shown of a record; 0 shows none. The default is 200. */
  @Parameter(property = "flink-verify.sampleLength")
  private @Nullable String sampleLength;

  /** The folder of the upgrade baselines. The default is src/test/flink-verify. */
  @Parameter(property = "flink-verify.baselines")
  private @Nullable File baselines;

  /** The level of each check, by its name: error, warning or off. The default is error. */
  @Parameter private Map<String, String> checks = new HashMap<>();

  /** The checks that fail each test in which they did not run. */
  @Parameter(property = "flink-verify.requiredChecks")
  private List<String> requiredChecks = new ArrayList<>();

  /**
   * What production is like: rate, worstDelay, keys and stateBudget, or a recording with its
   * timeColumn and keyColumn. A source element with a name attribute holds the facts of one source.
   */
  @Parameter private @Nullable PlexusConfiguration production;

  /** Options for the Flink cluster and its jobs, by Flink's own names. */
  @Parameter private Map<String, String> flinkOptions = new HashMap<>();

  /** Options for the Spark session, by Spark's own names. */
  @Parameter private Map<String, String> sparkOptions = new HashMap<>();

  /** Client properties for a Kafka broker of your own, by Kafka's own names. */
  @Parameter private Map<String, String> kafkaOptions = new HashMap<>();

  /** The settings that the pom and the command line give, by their full names. */
  Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>();
    copy(project.getProperties(), settings);
    put("taskManagers", taskManagers, settings);
    put("slots", slots, settings);
    put("parallelism", parallelism, settings);
    put("concurrentClasses", concurrentClasses, settings);
    if (!requiredChecks.isEmpty()) {
      put(
          "requiredChecks",
          requiredChecks.stream().filter(Objects::nonNull).collect(joining(",")),
          settings);
    }
    put("depth", depth, settings);
    put("seed", seed, settings);
    put("timeoutSeconds", timeoutSeconds, settings);
    put("budgetSeconds", budgetSeconds, settings);
    put("schedule", schedule, settings);
    put("sampleLength", sampleLength, settings);
    put("baselines", baselines, settings);
    Map.of("check.", checks, "flink.", flinkOptions, "spark.", sparkOptions, "kafka.", kafkaOptions)
        .forEach((group, values) ->
            values.forEach(
                (name, value) -> put(group + name, Objects.toString(value, ""), settings)));
    if (production != null) {
      putFacts("production.", production, settings);
    }
    // Maven would let the pom win, and then the command that repeats a finding would not.
    copy(session.getUserProperties(), settings);
    settings.computeIfPresent(
        Settings.PREFIX + "baselines",
        (name, folder) -> project.getBasedir().toPath().resolve(folder).toString());
    return settings;
  }

  private static void putFacts(
      String prefix, PlexusConfiguration facts, Map<String, String> settings) {
    for (PlexusConfiguration fact : facts.getChildren()) {
      if (!fact.getName().equals("source")) {
        put(prefix + fact.getName(), fact.getValue(""), settings);
      } else if (fact.getAttribute("name", "").isBlank()) {
        throw new SetupException(
            "Each <source> in <production> needs its uid or name, as in <source name=\"orders\">.");
      } else {
        putFacts(prefix + "source." + fact.getAttribute("name", "") + ".", fact, settings);
      }
    }
  }

  private static void put(String name, @Nullable Object value, Map<String, String> settings) {
    if (value != null) {
      settings.put(Settings.PREFIX + name, value.toString());
    }
  }

  private static void copy(Properties properties, Map<String, String> settings) {
    properties.stringPropertyNames().stream()
        .filter(name -> name.startsWith(Settings.PREFIX))
        .forEach(name -> settings.put(name, properties.getProperty(name)));
  }
}
