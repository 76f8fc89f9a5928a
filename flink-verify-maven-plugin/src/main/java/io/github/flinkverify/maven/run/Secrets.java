package io.github.flinkverify.maven.run;

import io.github.flinkverify.maven.jvm.Launch;
import io.github.flinkverify.maven.project.Listing;
import io.github.flinkverify.spi.Settings;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks out the values that must not be shown, among all that a test JVM is given. */
public final class Secrets {

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)passw(or)?d|passphrase|secret|token|credential|jaas|authorization|http-headers"
              + "|basic.?auth|auth.?params|(api|access|account|private|service|shared|signing).?key"
              + "|[._-](key|pwd|pass|sas)$");
  // A password within a value, as in a URL, a JDBC address or a JAAS line.
  private static final List<Pattern> SECRET_PARTS =
      List.of(
          Pattern.compile("://[^/:@\\s]*+:([^/@\\s]++)@"),
          Pattern.compile("(?i)(?:password|pwd|secret|token)\\s*+=\\s*+[\"']([^\"']++)"),
          Pattern.compile("(?i)(?:password|pwd|secret|token)=([^\"'&;\\s]++)"));
  // Masking a switch or a small number would garble every message, and hide nothing.
  private static final Pattern TRIVIAL = Pattern.compile("(?i)true|false|none|.{0,3}");

  private Secrets() {}

  /**
   * The secrets among a launch's system properties, options and added environment, and in the
   * {@code junit-platform.properties} of the project's classpath entries.
   */
  public static Set<String> of(Launch launch, List<Path> projectCode) throws IOException {
    Set<String> secrets = new HashSet<>();
    try (URLClassLoader resources = Listing.resourcesOf(projectCode)) {
      Settings.file(resources)
          .forEach((name, value) -> collect(name.toString(), value.toString(), secrets));
    }
    for (Map<String, String> values : List.of(launch.start().properties(), launch.environment())) {
      values.forEach((name, value) -> collect(name, value, secrets));
    }
    for (String option : launch.options()) {
      int equals = option.indexOf('=');
      if (option.startsWith("-D") && equals > 0) {
        collect(option.substring(0, equals), option.substring(equals + 1), secrets);
      }
    }
    secrets.removeIf(TRIVIAL.asMatchPredicate());
    return secrets;
  }

  private static void collect(String name, String value, Set<String> secrets) {
    if (SECRET_NAME.matcher(name).find()) {
      secrets.add(value);
    }
    for (Pattern part : SECRET_PARTS) {
      for (Matcher found = part.matcher(value); found.find(); ) {
        secrets.add(found.group(1));
      }
    }
  }
}
