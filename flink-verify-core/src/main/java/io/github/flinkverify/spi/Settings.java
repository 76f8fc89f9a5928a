package io.github.flinkverify.spi;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a test JVM. Each is a JUnit configuration parameter whose name starts with {@link
 * #PREFIX}.
 *
 * @param slots the slots of each task manager
 * @param concurrentClasses the most test classes that run at once, each with slots of its own
 * @param timeout the time that one run of a test may take
 * @param budget the time that {@code thorough} depth may search for, in each test
 * @param schedule one result of that search to repeat, in place of searching
 * @param levels by id, the checks that have been given a level
 * @param requiredChecks the ids of the checks that fail a test in which they did not run
 * @param sampleLength the most characters shown of a record; 0 shows none
 * @param baselines the folder of the upgrade baselines
 * @param storeBaselines whether to write the baselines, in place of checking against them
 * @param engineOptions the parameters under {@code flink.}, {@code spark.}, {@code kafka.} and
 *     {@code production.}, with that prefix
 */
public record Settings(
    int taskManagers,
    int slots,
    int parallelism,
    int concurrentClasses,
    Depth depth,
    long seed,
    Duration timeout,
    Duration budget,
    @Nullable String schedule,
    Map<String, Level> levels,
    Set<String> requiredChecks,
    int sampleLength,
    Path baselines,
    boolean storeBaselines,
    Map<String, String> engineOptions) {

  /** What every parameter's name starts with. */
  public static final String PREFIX = "flink-verify.";

  private static final List<String> GROUPS =
      List.of("check.", "flink.", "spark.", "kafka.", "production.");
  private static final int MAX_TASK_MANAGERS = 16;
  private static final int MAX_SLOTS = 128;
  private static final int MAX_CLASSES = 1_024;
  private static final int DAY_SECONDS = 86_400;

  /** What a check's errors become. */
  public enum Level {
    ERROR,
    WARNING,
    OFF
  }

  /**
   * Reads {@code junit-platform.properties} and, above it, the system properties.
   *
   * @param override what the JUnit launcher has for a name, which goes above both
   */
  public static Settings load(Function<String, Optional<String>> override) {
    return load(Thread.currentThread().getContextClassLoader(), System.getProperties(), override);
  }

  /** The same, as a JVM with these resources and system properties would. */
  public static Settings load(
      ClassLoader loader, Map<?, ?> properties, Function<String, Optional<String>> override) {
    Properties found = file(loader);
    requireKnownNames(found);
    properties.forEach((name, value) -> {
      if (name.toString().startsWith(PREFIX)) {
        found.put(name, value);
      }
    });
    return read(
        found.stringPropertyNames(), name -> override.apply(name).orElse(found.getProperty(name)));
  }

  /** All that {@code junit-platform.properties} holds, which is nothing if there is none. */
  public static Properties file(ClassLoader loader) {
    Properties found = new Properties();
    try (InputStream file = loader.getResourceAsStream("junit-platform.properties")) {
      if (file != null) {
        found.load(file);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new SetupException("junit-platform.properties cannot be read: " + e.getMessage(), e);
    }
    return found;
  }

  /**
   * Reads parameters by their full names, and ignores those that are not settings.
   *
   * @throws SetupException if a value is not allowed
   */
  public static Settings of(Map<String, String> parameters) {
    return read(parameters.keySet(), parameters::get);
  }

  // The file holds nothing else under our prefix, so a name that nothing reads is misspelt.
  private static void requireKnownNames(Properties file) {
    Set<String> asked = new TreeSet<>();
    read(
        Set.of(),
        name -> {
          asked.add(name);
          return null;
        });
    for (String name : file.stringPropertyNames()) {
      if (name.startsWith(PREFIX)
          && !asked.contains(name)
          && GROUPS.stream().noneMatch(group -> name.startsWith(PREFIX + group))) {
        throw new SetupException(
            "junit-platform.properties has "
                + name
                + ", which is not a setting. The settings are "
                + Stream.concat(
                        asked.stream().map(it -> it.substring(PREFIX.length())),
                        GROUPS.stream().map(group -> group + "*"))
                    .collect(joining(", "))
                + ".");
      }
    }
  }

  private static Settings read(Set<String> names, Function<String, @Nullable String> lookup) {
    Parameters parameters = new Parameters(names, lookup);
    int taskManagers = (int) parameters.number("taskManagers", 1, 1, MAX_TASK_MANAGERS);
    int parallelism = (int) parameters.number("parallelism", 2, 1, MAX_SLOTS);
    // Enough for four slot-sharing groups, each rescaled upwards.
    int spare =
        Math.min(MAX_SLOTS, -Math.floorDiv(-4 * Math.max(4, parallelism + 1), taskManagers));
    Depth depth = parameters.choice("depth", Depth.STANDARD);
    String baselines = parameters.text("baselines");
    return new Settings(
        taskManagers,
        (int) parameters.number("slots", spare, 1, MAX_SLOTS),
        parallelism,
        (int) parameters.number("concurrentClasses", 1, 1, MAX_CLASSES),
        depth,
        parameters.number("seed", 1, Long.MIN_VALUE, Long.MAX_VALUE),
        Duration.ofSeconds(parameters.number("timeoutSeconds", 120, 1, DAY_SECONDS)),
        Duration.ofSeconds(parameters.number("budgetSeconds", 10, 1, DAY_SECONDS)),
        parameters.text("schedule"),
        parameters.levels(),
        parameters.list("requiredChecks"),
        (int) parameters.number("sampleLength", 200, 0, 10_000),
        Path.of(baselines == null ? "src/test/flink-verify" : baselines),
        Boolean.parseBoolean(parameters.text("storeBaselines")),
        parameters.under("flink.", "spark.", "kafka.", "production."));
  }

  /** The same with other levels, and with no check required. */
  public Settings withLevels(Map<String, Level> others) {
    return new Settings(
        taskManagers,
        slots,
        parallelism,
        concurrentClasses,
        depth,
        seed,
        timeout,
        budget,
        schedule,
        others,
        Set.of(),
        sampleLength,
        baselines,
        storeBaselines,
        engineOptions);
  }

  public Level level(Check check) {
    return level(check.id());
  }

  public Level level(String check) {
    return levels.getOrDefault(check, Level.ERROR);
  }

  /** Those of {@link #engineOptions} in one group, such as {@code flink}, without its prefix. */
  public Map<String, String> options(String engine) {
    Map<String, String> options = new TreeMap<>();
    engineOptions.forEach((name, value) -> {
      if (name.startsWith(engine + ".")) {
        options.put(name.substring(engine.length() + 1), value);
      }
    });
    return options;
  }

  /** A user's record as findings may show it: cut to the sample length, or withheld. */
  public String sample(@Nullable Object record) {
    if (sampleLength == 0) {
      return "a record";
    }
    String text;
    try {
      text = String.valueOf(record);
    } catch (RuntimeException e) {
      return "a record whose toString() fails";
    }
    return Words.cut(text, sampleLength);
  }

  // Engine options can hold secrets.
  @Override
  public String toString() {
    return "Settings[depth=" + depth + ", parallelism=" + parallelism + "]";
  }
}
