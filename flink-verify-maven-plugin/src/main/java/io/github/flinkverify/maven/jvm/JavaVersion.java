package io.github.flinkverify.maven.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells whether a JDK is too old for the tests. Such a one stops at an option that it does not
 * know.
 */
final class JavaVersion {

  private static final int OLDEST = 17;
  private static final Pattern PROPERTY =
      Pattern.compile("java\\.specification\\.version = (?:1\\.)?(\\d{1,3})");

  private JavaVersion() {}

  /** Asks an executable for its version, and says what to do if that is too old. */
  static Optional<String> refusal(Path java) throws IOException {
    Process process =
        new ProcessBuilder(java.toString(), "-XshowSettings:properties", "-version")
            .redirectErrorStream(true)
            .start();
    process.getOutputStream().close();
    try (InputStream output = process.getInputStream()) {
      return refusal(java, new String(output.readAllBytes(), ISO_8859_1));
    }
  }

  static Optional<String> refusal(Path java, String properties) {
    Matcher version = PROPERTY.matcher(properties);
    return version.find() && Integer.parseInt(version.group(1)) < OLDEST
        ? Optional.of(
            "The test JVM, %s, is Java %s, and flink-verify needs Java %d or later. Choose a newer one with flink-verify.jvm or jdkToolchain. The project can still compile for Java 11."
                .formatted(java, version.group(1), OLDEST))
        : Optional.empty();
  }
}
