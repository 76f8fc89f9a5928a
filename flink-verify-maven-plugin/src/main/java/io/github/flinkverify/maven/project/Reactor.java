package io.github.flinkverify.maven.project;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.SessionData;

/**
 * Keeps count of the modules that a goal runs in, so that a module may have no test to run, but the
 * whole build may not.
 */
public record Reactor(MavenSession session, MojoExecution goal) {

  private static final String CONTENT = "";

  /** Notes that a module had tests, or was told to run none. */
  public void content(MavenProject project) {
    tally().put(project.getId(), CONTENT);
  }

  /**
   * Notes that a module had no test to run.
   *
   * @return why the build ran none, if this was the last module and no other had any
   */
  public Optional<String> empty(MavenProject project, String reason) {
    Map<String, String> tally = tally();
    tally.put(project.getId(), reason);
    List<MavenProject> modules = session.getProjects().stream().filter(this::runsIn).toList();
    List<String> reasons = new ArrayList<>();
    for (MavenProject module : modules) {
      String why = tally.getOrDefault(module.getId(), CONTENT);
      if (why.isEmpty()) {
        return Optional.empty();
      }
      reasons.add(module.getArtifactId() + ": " + why);
    }
    return Optional.of(
        modules.size() <= 1
            ? reason
            : (goal.getGoal().equals("inspect")
                    ? "No module had a job to inspect.\n"
                    : "No module had a pipeline test to run.\n")
                + String.join("\n", reasons));
  }

  private boolean runsIn(MavenProject project) {
    Plugin plugin = project.getPlugin(goal.getPlugin().getKey());
    return goal.getSource() == MojoExecution.Source.CLI
        || (plugin != null && plugin.getExecutionsAsMap().containsKey(goal.getExecutionId()));
  }

  // Only the JDK's types are shared, since each module can have its own copy of the plugin.
  @SuppressWarnings("unchecked")
  private Map<String, String> tally() {
    SessionData data = session.getRepositorySession().getData();
    String key = Reactor.class.getName() + ":" + goal.getGoal() + "@" + goal.getExecutionId();
    data.set(key, null, new ConcurrentHashMap<String, String>());
    return (Map<String, String>) data.get(key);
  }
}
