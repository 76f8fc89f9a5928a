package io.github.flinkverify.maven.project;

import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.Manifest;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** The class that a project's pom has written into its jar's manifest, for Flink to run. */
public final class ManifestMain {

  // The later a plugin comes in a build, the more likely its jar is the one that is deployed.
  private static final List<String> PLUGINS =
      List.of("maven-shade-plugin", "maven-assembly-plugin", "maven-jar-plugin");

  // Flink prefers its own entry.
  private static final List<String> ENTRIES = List.of("program-class", "Main-Class", "mainClass");

  private ManifestMain() {}

  /**
   * Finds it.
   *
   * @throws SetupException if the project builds several jars, with different classes
   */
  public static Optional<String> of(MavenProject project) throws IOException {
    for (String name : PLUGINS) {
      Plugin plugin = project.getPlugin("org.apache.maven.plugins:" + name);
      if (plugin == null) {
        continue;
      }
      List<ConfigurationContainer> places = new ArrayList<>(plugin.getExecutions());
      places.add(plugin);
      Set<String> found = new TreeSet<>();
      for (ConfigurationContainer place : places) {
        Map<String, String> entries = new HashMap<>();
        if (place.getConfiguration() instanceof Xpp3Dom configuration) {
          collect(configuration, project, entries);
        }
        ENTRIES.stream()
            .map(entries::get)
            .filter(Objects::nonNull)
            .findFirst()
            .ifPresent(found::add);
      }
      if (found.size() > 1) {
        throw new SetupException(
            "The pom names several main classes: "
                + String.join(", ", found)
                + ". Choose one with -D"
                + Settings.PREFIX
                + "mainClass.");
      }
      if (!found.isEmpty()) {
        return found.stream().findFirst();
      }
    }
    return Optional.empty();
  }

  private static void collect(Xpp3Dom element, MavenProject project, Map<String, String> entries)
      throws IOException {
    String value = Objects.toString(element.getValue(), "").strip();
    if (!value.isEmpty() && element.getName().equals("manifestFile")) {
      try (InputStream file = Files.newInputStream(project.getBasedir().toPath().resolve(value))) {
        new Manifest(file)
            .getMainAttributes()
            .forEach((name, text) -> entries.putIfAbsent(name.toString(), text.toString()));
      } catch (NoSuchFileException e) {
        // A later phase makes it.
      }
    } else if (!value.isEmpty()) {
      entries.put(element.getName(), value);
    }
    for (Xpp3Dom child : element.getChildren()) {
      collect(child, project, entries);
    }
  }
}
