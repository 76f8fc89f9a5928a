package io.github.flinkverify.adopt.internal.suite;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.runner.Checkers;
import io.github.flinkverify.spi.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Settings under which only some of the checks are made. */
final class SomeChecks {
  private SomeChecks() {}

  /**
   * Turns every other check off, and lowers each of these to the level that it may have at most.
   */
  static Settings of(Settings settings, Map<Check, Settings.Level> most) {
    Map<String, Settings.Level> levels = new HashMap<>();
    Checkers.all().forEach(checker -> levels.put(checker.id(), Settings.Level.OFF));
    most.forEach((check, level) ->
        levels.put(check.id(), Collections.max(List.of(level, settings.level(check)))));
    return settings.withLevels(levels);
  }
}
