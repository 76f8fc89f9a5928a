package io.github.flinkverify.adopt.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.jspecify.annotations.Nullable;

/** What Flink's classes call once {@link Patches} has changed them. */
public final class Hooks {

  private static final String OURS = "io.github.flinkverify.";
  private static final String JOB_CLIENT =
      "org.apache.flink.runtime.minicluster.MiniClusterJobClient";
  private static final List<String> CLEANERS =
      List.of(
          "org.apache.flink.runtime.testutils.MiniClusterResource",
          "org.apache.flink.test.util.AbstractTestBase");
  private static final int FRAMES = 4;

  private static volatile @Nullable Listener listener;

  private Hooks() {}

  /** Hears what the test does with Flink. A cluster is null if it is reached over REST. */
  public interface Listener {

    /** The options that {@code getExecutionEnvironment} is to use in place of the given ones. */
    Configuration options(Configuration given);

    /**
     * The executor for a job that an environment is about to run.
     *
     * @param cluster the one that a {@code TestStreamEnvironment} would use, or else null
     */
    PipelineExecutor executor(PipelineExecutor own, @Nullable MiniCluster cluster);

    /** A job goes to a cluster, and not from flink-verify. */
    void submitting(boolean local);

    /** The test asks a cluster about its jobs. */
    void asking(@Nullable MiniCluster cluster);

    /** A cluster's jobs are about to be cancelled, since the test is over. */
    void clearing(MiniCluster cluster);
  }

  /** Sets the JVM's one listener. */
  public static void listen(Listener next) {
    listener = next;
  }

  /** Called on entry to {@code getExecutionEnvironment(Configuration)}. */
  public static Configuration options(Configuration given) {
    return requireNonNull(listener).options(given);
  }

  /** Called in {@code executeAsync(StreamGraph)}. No accessor tells an executor's cluster. */
  public static PipelineExecutor executor(PipelineExecutor own) {
    Object cluster = Reflect.find(own, "miniCluster");
    return requireNonNull(listener)
        .executor(own, cluster instanceof MiniCluster mini ? mini : null);
  }

  /** Called on entry to a method of a cluster, or of a REST client, that concerns jobs. */
  public static void called(Object target, String method) {
    List<String> callers =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(StackWalker.StackFrame::getClassName)
                        .skip(1)
                        .filter(name -> !name.startsWith("java.") && !Patches.isPatched(name))
                        .limit(FRAMES)
                        .toList());
    if (callers.isEmpty() || callers.get(0).startsWith(OURS) || callers.get(0).equals(JOB_CLIENT)) {
      return;
    }
    Listener heard = requireNonNull(listener);
    MiniCluster cluster = target instanceof MiniCluster mini ? mini : null;
    if (method.startsWith(Patches.SUBMIT)) {
      heard.submitting(callers.get(0).contains(".PerJobMiniClusterFactory"));
    } else if (!method.equals(Patches.CLOSE) && callers.stream().noneMatch(Hooks::isCleaner)) {
      heard.asking(cluster);
    } else if (cluster != null) {
      heard.clearing(cluster);
    }
  }

  private static boolean isCleaner(String className) {
    return CLEANERS.stream().anyMatch(className::startsWith);
  }
}
