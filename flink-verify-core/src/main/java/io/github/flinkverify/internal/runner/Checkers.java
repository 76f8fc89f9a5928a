package io.github.flinkverify.internal.runner;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.internal.check.production.Production;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.util.List;
import java.util.ServiceLoader;

/** The checks on the test classpath. */
public final class Checkers {
  private static final List<Checker> ALL = load();

  private Checkers() {}

  /** Every check, in the order in which they are made: those that run the test again come last. */
  public static List<Checker> all() {
    return ALL;
  }

  /**
   * Makes sure that the settings name only checks that exist, and facts that they can read.
   *
   * @throws SetupException if they do not
   */
  public static void requireKnown(Settings settings) {
    Production.of(settings);
    settings.levels().keySet().forEach(id -> requireKnown(id, Settings.PREFIX + "check." + id));
    settings
        .requiredChecks()
        .forEach(id -> requireKnown(id, "\"" + id + "\" in " + Settings.PREFIX + "requiredChecks"));
  }

  /** Makes sure that an id, which stands in some place, is that of a check. */
  public static void requireKnown(String id, String place) {
    if (ALL.stream().noneMatch(checker -> checker.id().equals(id))) {
      throw new SetupException(
          place
              + " names no check. The checks are "
              + ALL.stream().map(Checker::id).collect(joining(", "))
              + ".");
    }
  }

  private static List<Checker> load() {
    return ServiceLoader.load(Checker.class, Checker.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .sorted(comparing(checker -> checker instanceof ConditionChecker))
        .toList();
  }
}
