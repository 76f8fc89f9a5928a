package io.github.flinkverify.maven.project;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.maven.artifact.versioning.ComparableVersion;

/** Finds the one release of JUnit on which all of a project's parts of it can run. */
final class JunitVersions {
  /** The release for a project that has none, or one too old for the test JVM. */
  static final String OURS = "5.14.5";

  private static final String PLATFORM = "org.junit.platform:";
  private static final String API = "org.junit.jupiter:junit-jupiter-api";
  private static final String JUNIT_4 = "junit:junit";
  private static final ComparableVersion OLDEST = new ComparableVersion("5.9");
  // The vintage engine refuses an older one.
  private static final ComparableVersion OLDEST_4 = new ComparableVersion("4.12");

  private JunitVersions() {}

  /**
   * The parts to use in place of a project's, as {@code group:name:version}, or none if its own
   * fit. That is the newest among them with the major version that its tests are compiled against.
   *
   * @param present the version of each {@code group:name} on the classpath
   */
  static List<String> aligned(Map<String, String> present) {
    Map<String, String> releases = new TreeMap<>();
    present.forEach((name, version) -> {
      if (isPart(name)) {
        releases.put(
            name, name.startsWith(PLATFORM) ? version.replaceFirst("^1\\.", "5.") : version);
      }
    });
    String major = releases.getOrDefault(API, OURS).replaceFirst("\\..*", ".");
    String target =
        releases.values().stream()
            .filter(release -> release.startsWith(major))
            .max(comparing(ComparableVersion::new))
            .filter(release -> new ComparableVersion(release).compareTo(OLDEST) >= 0)
            .orElse(OURS);
    boolean old4 =
        present.containsKey("org.junit.vintage:junit-vintage-engine")
            && present.containsKey(JUNIT_4)
            && new ComparableVersion(present.get(JUNIT_4)).compareTo(OLDEST_4) < 0;
    List<String> parts = new ArrayList<>(old4 ? List.of(JUNIT_4 + ":4.13.2") : List.of());
    if (!releases.values().stream().allMatch(target::equals)) {
      // JUnit 6 has dropped two parts.
      releases.keySet().stream()
          .filter(name -> !major.equals("6.") || !name.matches(".*-(runner|jfr)"))
          .forEach(name ->
              parts.add(
                  name
                      + ":"
                      + (name.startsWith(PLATFORM) ? target.replaceFirst("^5\\.", "1.") : target)));
    }
    return parts;
  }

  /** Whether a release of JUnit needs its own version of the artifact {@code group:name}. */
  static boolean moveTogether(String name) {
    return isPart(name) || name.equals("org.opentest4j:opentest4j");
  }

  private static boolean isPart(String name) {
    return Stream.of(PLATFORM, "org.junit.jupiter:", "org.junit.vintage:")
        .anyMatch(name::startsWith);
  }
}
