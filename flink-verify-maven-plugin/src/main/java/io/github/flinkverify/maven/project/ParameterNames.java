package io.github.flinkverify.maven.project;

import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.plugin.descriptor.Parameter;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Refuses a misspelt parameter, which Maven would ignore, leaving the tests on the default. */
public final class ParameterNames {

  private static final List<String> GROUPS =
      List.of("check.", "flink.", "spark.", "kafka.", "production.", "adopt.");

  private static final Set<String> PROPERTIES = Set.of("version", "accept", "accepted");

  private ParameterNames() {}

  /**
   * Checks the plugin's configuration and the command line.
   *
   * @throws SetupException if either has a name that no goal knows
   */
  public static void check(MavenSession session, MojoExecution goal) {
    Set<String> known = new TreeSet<>();
    for (MojoDescriptor mojo : goal.getMojoDescriptor().getPluginDescriptor().getMojos()) {
      mojo.getParameters().stream()
          .filter(Parameter::isEditable)
          .forEach(parameter -> known.add(parameter.getName()));
    }
    List<ConfigurationContainer> places = new ArrayList<>(goal.getPlugin().getExecutions());
    places.add(goal.getPlugin());
    for (ConfigurationContainer place : places) {
      if (place.getConfiguration() instanceof Xpp3Dom configuration) {
        for (Xpp3Dom element : configuration.getChildren()) {
          require(known, element.getName(), "<" + element.getName() + ">");
        }
      }
    }
    for (String property : session.getUserProperties().stringPropertyNames()) {
      // A property of the pom's own, such as flink-verify.version, is not a parameter.
      if (property.startsWith(Settings.PREFIX)
          && !session.getCurrentProject().getProperties().containsKey(property)) {
        String name = property.substring(Settings.PREFIX.length());
        if (!PROPERTIES.contains(name) && GROUPS.stream().noneMatch(name::startsWith)) {
          require(known, name, "-D" + property);
        }
      }
    }
  }

  private static void require(Set<String> known, String name, String asWritten) {
    if (!known.contains(name)) {
      throw new SetupException(
          asWritten + " is not a parameter. The parameters are " + String.join(", ", known) + ".");
    }
  }
}
