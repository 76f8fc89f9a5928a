package io.github.flinkverify.maven.project;

import java.util.List;
import java.util.Objects;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;

/**
 * Fails the build at once, or at the {@code verify} goal if this build will reach one. What is
 * deferred stays in memory, where no earlier build's result can stand in for it.
 */
public final class BuildGate {

  private static final String DEFERRED = BuildGate.class.getName();

  private BuildGate() {}

  /** Notes that the tests have had their turn in this build. */
  public static void open(MavenProject project) {
    defer(project, "");
  }

  /** Throws the failure, unless a {@code verify} goal is still to come. */
  public static void fail(
      String failure, MavenSession session, MojoExecution goal, LifecycleExecutor lifecycle)
      throws MojoFailureException {
    if (!verifyFollows(session, goal, lifecycle)) {
      throw new MojoFailureException(failure);
    }
    defer(session.getCurrentProject(), failure + "\n");
  }

  /** Throws what was deferred. */
  public static void verify(MavenProject project) throws MojoFailureException {
    if (!(project.getContextValue(DEFERRED) instanceof String failures)) {
      throw new MojoFailureException(
          "There is nothing to verify: flink-verify:test has not run in this build.");
    }
    if (!failures.isEmpty()) {
      throw new MojoFailureException(failures.strip());
    }
  }

  private static void defer(MavenProject project, String failure) {
    project.setContextValue(
        DEFERRED, Objects.toString(project.getContextValue(DEFERRED), "") + failure);
  }

  // Being declared is not enough: `mvn integration-test` stops short of it.
  private static boolean verifyFollows(
      MavenSession session, MojoExecution goal, LifecycleExecutor lifecycle) {
    List<MojoExecution> plan;
    try {
      String[] tasks = session.getGoals().toArray(String[]::new);
      plan = lifecycle.calculateExecutionPlan(session, false, tasks).getMojoExecutions();
    } catch (Exception e) {
      return false;
    }
    boolean follows = false;
    for (MojoExecution step : plan) {
      if (step.getArtifactId().equals(goal.getArtifactId())) {
        follows = step.getGoal().equals("verify");
      }
    }
    return follows;
  }
}
