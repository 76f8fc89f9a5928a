package io.github.flinkverify.maven.project;

import io.github.flinkverify.spi.SetupException;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.project.MavenProject;

/**
 * Compiles a project when a goal was called from the command line.
 *
 * <p>It does what {@code @Execute} would, but only on demand: with the annotation, a build that
 * reaches the goal through its lifecycle would run all earlier phases a second time.
 */
public record Compilation(LifecycleExecutor lifecycle, MavenSession session, MojoExecution goal) {

  /** Whether this build has yet to compile the project's tests. */
  public boolean isDue(MavenProject project) {
    return goal.getSource() == MojoExecution.Source.CLI
        && !project.hasLifecyclePhase("test-compile");
  }

  /**
   * Runs the project's lifecycle up to its tests.
   *
   * @return the copy of the project that the plugins worked on, with the properties that they set
   */
  public MavenProject run(MavenProject project) throws LifecycleExecutionException {
    return runTo("process-test-classes", project);
  }

  /** The same, up to any phase. */
  public MavenProject runTo(String phase, MavenProject project) throws LifecycleExecutionException {
    MojoDescriptor forking = goal.getMojoDescriptor().clone();
    forking.setExecutePhase(phase);
    MojoExecution execution = new MojoExecution(forking, goal.getExecutionId());
    MavenProject current = session.getCurrentProject();
    session.setCurrentProject(project);
    // Or each new copy would hold the last, and watch would keep them all.
    project.setExecutionProject(null);
    try {
      plan(execution);
      List<MavenProject> forked = lifecycle.executeForkedExecutions(execution, session);
      return forked.isEmpty() ? project : project.getExecutionProject();
    } finally {
      session.setCurrentProject(current);
    }
  }

  private void plan(MojoExecution execution) {
    try {
      lifecycle.calculateForkedExecutions(execution, session);
    } catch (Exception e) {
      // Ten unrelated checked types, all about a plugin that cannot be found or read.
      throw new SetupException("The tests cannot be compiled: " + e.getMessage(), e);
    }
  }
}
