package io.github.flinkverify.datastream.internal.inspect;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.spi.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What the goal was asked to do. Maven hands it over as system properties.
 *
 * @param recordings each as {@code SOURCE=FILE}, or as the file alone
 * @param timeColumn the recordings' column of the timestamps that a source would have set
 * @param firstTest the folder in which to write a test
 */
record InspectRequest(
    String mainClass,
    List<String> arguments,
    List<String> recordings,
    @Nullable String timeColumn,
    Path firstTest) {

  private static final String PREFIX = Settings.PREFIX + "inspect.";

  static InspectRequest of(Properties properties) {
    return new InspectRequest(
        requireNonNull(properties.getProperty(PREFIX + "mainClass")),
        list(properties, "argument."),
        list(properties, "recording."),
        properties.getProperty(PREFIX + "timeColumn"),
        Path.of(requireNonNull(properties.getProperty(PREFIX + "firstTest"))));
  }

  private static List<String> list(Properties properties, String group) {
    return properties.stringPropertyNames().stream()
        .filter(name -> name.startsWith(PREFIX + group))
        .sorted()
        .map(properties::getProperty)
        .toList();
  }
}
