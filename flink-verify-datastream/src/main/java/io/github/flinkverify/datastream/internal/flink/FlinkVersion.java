package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes sure that the project brings a Flink that we can run. It loads none of Flink's classes. */
public final class FlinkVersion {

  private static final String OLDEST = "1.18";
  private static final String NEWEST_TRIED = "2.3";
  private static final Pattern NUMBERED = Pattern.compile("\\d{1,3}\\.\\d{1,3}([.-].*)?");

  private static volatile @Nullable String current;

  private FlinkVersion() {}

  /**
   * Checks the classpath.
   *
   * @throws SetupException if Flink is missing or too old
   */
  public static void require() {
    require(current());
  }

  /** Whether the project's Flink is a minor version such as {@code 2.1}, or a later one. */
  public static boolean isAtLeast(String minor) {
    return isAtLeast(current(), minor);
  }

  /** The same, of any version. */
  public static boolean isAtLeast(String version, String minor) {
    return order(version) >= order(minor);
  }

  /** The project's version of Flink, such as {@code 2.3.0}. */
  public static String current() {
    String version = current;
    if (version == null) {
      version = read();
      current = version;
    }
    return version;
  }

  private static int order(String version) {
    String[] parts = version.replace('-', '.').split("\\.", -1);
    return Integer.parseInt(parts[0]) * 1000 + Integer.parseInt(parts[1]);
  }

  private static String read() {
    ClassLoader loader = FlinkVersion.class.getClassLoader();
    // Flink keeps its version in this file of flink-runtime.
    try (InputStream file = loader.getResourceAsStream(".flink-runtime.version.properties")) {
      if (file == null
          || loader.getResource("org/apache/flink/streaming/api/datastream/DataStream.class")
              == null) {
        throw new SetupException(
            "Flink is not on the test classpath. Add org.apache.flink:flink-streaming-java, and"
                + " org.apache.flink:flink-test-utils of the same version in test scope.");
      }
      Properties properties = new Properties();
      properties.load(file);
      return properties.getProperty("project.version", "of an unknown version");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void require(String version) {
    if (!NUMBERED.matcher(version).matches() || order(version) < order(OLDEST)) {
      throw new SetupException(
          "The project has Flink "
              + version
              + ", and flink-verify needs Flink "
              + OLDEST
              + " or later.");
    }
  }

  /** What to tell the user of a version that is newer than any that the adapter was written for. */
  public static Optional<String> notice(String version) {
    return order(version) > order(NEWEST_TRIED)
        ? Optional.of(
            "Flink "
                + version
                + " is newer than "
                + NEWEST_TRIED
                + ", the last that this flink-verify was tested with. It has all the private names that flink-verify looks up, so the tests ran.")
        : Optional.empty();
  }
}
