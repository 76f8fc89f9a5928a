package io.github.flinkverify.maven.project;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * What a project gives its tests through Surefire and Failsafe, which adopted tests rely on.
 *
 * @param configurations those that prevail come first
 */
public record OwnTestSettings(List<Xpp3Dom> configurations) {

  public static final OwnTestSettings NONE = new OwnTestSettings(List.of());

  /** Surefire's settings go above Failsafe's, and an execution's above its plugin's. */
  public static OwnTestSettings of(MavenProject project) {
    List<ConfigurationContainer> places = new ArrayList<>();
    for (String name : List.of("surefire", "failsafe")) {
      Plugin plugin = project.getPlugin("org.apache.maven.plugins:maven-" + name + "-plugin");
      if (plugin != null) {
        places.addAll(plugin.getExecutions());
        places.add(plugin);
      }
    }
    return new OwnTestSettings(
        places.stream()
            .map(ConfigurationContainer::getConfiguration)
            .filter(Xpp3Dom.class::isInstance)
            .map(Xpp3Dom.class::cast)
            .toList());
  }

  /** One argLine only: joining two could load a coverage agent twice. */
  public Optional<String> argLine() {
    return elements("argLine").map(Xpp3Dom::getValue).filter(Objects::nonNull).findFirst();
  }

  /** The entries of a map such as systemPropertyVariables, below those that are given. */
  public Map<String, String> below(Map<String, String> given, String name) {
    Map<String, String> all = new TreeMap<>(given);
    elements(name)
        .flatMap(map -> Stream.of(map.getChildren()))
        .forEach(entry -> all.putIfAbsent(entry.getName(), Objects.toString(entry.getValue(), "")));
    return all;
  }

  private Stream<Xpp3Dom> elements(String name) {
    return configurations.stream().map(all -> all.getChild(name)).filter(Objects::nonNull);
  }
}
