package io.github.flinkverify.maven.project;

import io.github.flinkverify.spi.SetupException;
import java.util.Collection;
import java.util.Optional;
import org.apache.maven.artifact.Artifact;

/** A project's resolved dependencies, and whether pipeline tests can run on them. */
public record Dependencies(Collection<Artifact> artifacts, String pluginVersion) {

  static final String OURS = "io.github.flinkverify";
  static final String FLINK = "org.apache.flink";

  private static final String DATASTREAM = "flink-verify-datastream";
  private static final String STREAMING = "flink-streaming-java";
  private static final String TEST_UTILS = "flink-test-utils";

  /** The version at which the project has an artifact. */
  public Optional<String> version(String group, String name) {
    return artifacts.stream()
        .filter(found -> found.getGroupId().equals(group) && found.getArtifactId().equals(name))
        .filter(found -> !found.hasClassifier())
        .map(Artifact::getBaseVersion)
        .findFirst();
  }

  public boolean hasSpark() {
    return artifacts.stream().anyMatch(found -> found.getArtifactId().startsWith("spark-core_"));
  }

  /** Why the project can hold no test to run, if that is so. */
  public Optional<String> whyNoTests(boolean adopt) {
    if (adopt) {
      return has(FLINK, STREAMING) ? Optional.empty() : Optional.of(advice(flink(STREAMING)));
    }
    return has(OURS, "flink-verify-core") ? Optional.empty() : Optional.of(advice(missing()));
  }

  /**
   * Checks the dependencies of a project that can hold tests.
   *
   * @throws SetupException with the snippet to paste, if one is missing or of the wrong version
   */
  public void check(boolean adopt) {
    for (Artifact found : artifacts) {
      if (found.getGroupId().equals(OURS)
          && found.getArtifactId().equals("flink-verify-core")
          && !found.getBaseVersion().equals(pluginVersion)) {
        throw new SetupException(
            "flink-verify-maven-plugin is at version %s, but the project's flink-verify dependencies are at %s. Give them one version."
                .formatted(pluginVersion, found.getBaseVersion()));
      }
    }
    boolean sparkOnly = has(OURS, "flink-verify-spark") && !has(OURS, DATASTREAM);
    if (!adopt && !sparkOnly && !missing().isEmpty()) {
      throw new SetupException(advice(missing()));
    }
  }

  boolean has(String group, String name) {
    return version(group, name).isPresent();
  }

  private String missing() {
    if (hasSpark() && !has(FLINK, STREAMING) && !has(OURS, DATASTREAM)) {
      return snippet(OURS, "flink-verify-spark", pluginVersion, "test");
    }
    return flink(STREAMING) + flink(TEST_UTILS) + snippet(OURS, DATASTREAM, pluginVersion, "test");
  }

  private String flink(String name) {
    String version = version(FLINK, "flink-core").orElse("${flink.version}");
    return snippet(FLINK, name, version, name.equals(STREAMING) ? "provided" : "test");
  }

  private String snippet(String group, String name, String version, String scope) {
    return has(group, name)
        ? ""
        : """
        <dependency>
          <groupId>%s</groupId>
          <artifactId>%s</artifactId>
          <version>%s</version>
          <scope>%s</scope>
        </dependency>
        """
            .formatted(group, name, version, scope);
  }

  private static String advice(String snippets) {
    return "A dependency is missing. Add this to the pom's <dependencies>:\n" + snippets;
  }
}
