package io.github.flinkverify.datastream.internal.cluster;

import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.regex.Pattern;

/** Makes sure that the project brings a Flink that we can run. It loads none of Flink's classes. */
public final class FlinkVersion {

  private static final Pattern SUPPORTED = Pattern.compile("(1\\.20|2\\.[0-3])([.-].*)?");

  private FlinkVersion() {}

  /**
   * Checks the classpath.
   *
   * @throws SetupException if Flink is missing or of another version
   */
  public static void require() {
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
      require(properties.getProperty("project.version", "of an unknown version"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void require(String version) {
    if (!SUPPORTED.matcher(version).matches()) {
      throw new SetupException(
          "The project has Flink " + version + ", and flink-verify supports Flink 1.20 to 2.3.");
    }
  }
}
