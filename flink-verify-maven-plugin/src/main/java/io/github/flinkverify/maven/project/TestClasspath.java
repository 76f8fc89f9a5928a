package io.github.flinkverify.maven.project;

import static io.github.flinkverify.maven.project.Dependencies.FLINK;
import static io.github.flinkverify.maven.project.Dependencies.OURS;

import io.github.flinkverify.spi.SetupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

/** A project's own test classpath, followed by what it lacks to run its tests under the checks. */
public final class TestClasspath {

  private static final String PLATFORM = "org.junit.platform";
  private static final String JUPITER = "org.junit.jupiter";

  private final RepositorySystem repositories;
  private final MavenSession session;
  private final MavenProject project;
  private final Dependencies own;
  private final Map<String, Artifact> added = new LinkedHashMap<>();

  private final Set<String> replaced = new HashSet<>();

  private TestClasspath(
      RepositorySystem repositories, MavenSession session, MavenProject project, Dependencies own) {
    this.repositories = repositories;
    this.session = session;
    this.project = project;
    this.own = own;
  }

  /** The entries in order. With {@code adopt}, flink-verify itself is among the additions. */
  public static List<Path> resolve(
      RepositorySystem repositories,
      MavenSession session,
      MavenProject project,
      Dependencies own,
      boolean adopt) {
    TestClasspath classpath = new TestClasspath(repositories, session, project, own);
    try {
      if (adopt) {
        classpath.addProduct();
      }
      classpath.addTable();
      classpath.addJunit(adopt);
      classpath.alignJunit();
    } catch (RepositoryException e) {
      throw new SetupException("The test classpath cannot be completed: " + e.getMessage(), e);
    }
    return classpath.entries();
  }

  private List<Path> entries() {
    List<Path> entries = new ArrayList<>();
    entries.add(Path.of(project.getBuild().getTestOutputDirectory()));
    entries.add(Path.of(project.getBuild().getOutputDirectory()));
    own.artifacts().stream()
        .filter(artifact -> artifact.getArtifactHandler().isAddedToClasspath())
        .filter(artifact ->
            artifact.hasClassifier()
                || !replaced.contains(artifact.getGroupId() + ":" + artifact.getArtifactId()))
        .forEach(artifact -> entries.add(artifact.getFile().toPath()));
    added.values().forEach(artifact -> entries.add(artifact.getFile().toPath()));
    return entries;
  }

  private void addProduct() throws RepositoryException {
    addWithDependencies(OURS, "flink-verify-adopt", own.pluginVersion());

    addWithDependencies(
        FLINK, "flink-test-utils", own.version(FLINK, "flink-streaming-java").orElseThrow());
  }

  // Without it, the checks would know none of SQL's operators.
  private void addTable() throws RepositoryException {
    if (own.has(FLINK, "flink-table-runtime")
        && version(OURS, "flink-verify-datastream").isPresent()) {
      addWithDependencies(OURS, "flink-verify-table", own.pluginVersion());
    }
  }

  // Each part of JUnit must have the version of the parts that the project already has.
  private void addJunit(boolean adopt) throws RepositoryException {
    String jupiter = version(JUPITER, "junit-jupiter-api").orElse(JunitVersions.OURS);
    addWithDependencies(JUPITER, "junit-jupiter-engine", jupiter);
    if (adopt && version("junit", "junit").isPresent()) {
      addWithDependencies("org.junit.vintage", "junit-vintage-engine", jupiter);
    }
    if (version(PLATFORM, "junit-platform-launcher").isEmpty()) {
      // It needs nothing that the engine does not, so no pom has to be read.
      String platform = version(PLATFORM, "junit-platform-engine").orElseThrow();
      ArtifactRequest request =
          new ArtifactRequest(
              new DefaultArtifact(PLATFORM, "junit-platform-launcher", "jar", platform),
              project.getRemoteProjectRepositories(),
              null);
      add(repositories.resolveArtifact(session.getRepositorySession(), request));
    }
  }

  // Flink's test utilities bring a JUnit of their own, and Maven picks each part's version by
  // itself.
  private void alignJunit() throws RepositoryException {
    Map<String, String> present = new LinkedHashMap<>();
    own.artifacts().stream()
        .filter(it -> !it.hasClassifier())
        .forEach(
            it -> present.put(it.getGroupId() + ":" + it.getArtifactId(), it.getBaseVersion()));
    added
        .values()
        .forEach(it ->
            present.putIfAbsent(it.getGroupId() + ":" + it.getArtifactId(), it.getBaseVersion()));
    List<Artifact> parts =
        JunitVersions.aligned(present).stream().<Artifact>map(DefaultArtifact::new).toList();
    if (!parts.isEmpty()) {
      for (ArtifactResult result : withDependencies(parts)) {
        Artifact part = result.getArtifact();
        String name = part.getGroupId() + ":" + part.getArtifactId();
        if (JunitVersions.moveTogether(name)
            || parts.stream().anyMatch(it -> it.getArtifactId().equals(part.getArtifactId()))) {
          replaced.add(name);
          added.put(name + ":", part);
        } else {
          add(result);
        }
      }
    }
  }

  private void addWithDependencies(String group, String name, String version)
      throws RepositoryException {
    if (version(group, name).isEmpty()) {
      withDependencies(List.of(new DefaultArtifact(group, name, "jar", version)))
          .forEach(this::add);
    }
  }

  private List<ArtifactResult> withDependencies(List<Artifact> wanted) throws RepositoryException {
    // Below an unnamed root, as in a pom, so that its provided and optional dependencies stay out.
    CollectRequest graph =
        new CollectRequest(
            wanted.stream().map(it -> new Dependency(it, "runtime")).toList(),
            null,
            project.getRemoteProjectRepositories());
    return repositories
        .resolveDependencies(session.getRepositorySession(), new DependencyRequest(graph, null))
        .getArtifactResults();
  }

  private void add(ArtifactResult result) {
    Artifact artifact = result.getArtifact();
    String classifier = artifact.getClassifier();
    if (!classifier.isEmpty() || !own.has(artifact.getGroupId(), artifact.getArtifactId())) {
      added.putIfAbsent(
          artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + classifier, artifact);
    }
  }

  private Optional<String> version(String group, String name) {
    return own.version(group, name)
        .or(() ->
            Optional.ofNullable(added.get(group + ":" + name + ":")).map(Artifact::getVersion));
  }
}
