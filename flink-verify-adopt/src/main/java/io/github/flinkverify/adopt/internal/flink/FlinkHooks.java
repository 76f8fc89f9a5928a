package io.github.flinkverify.adopt.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.cluster.ClusterTuning;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** What Flink's classes call once {@link FlinkPatches} has changed them. */
public final class FlinkHooks {
  private static volatile @Nullable Listener listener;

  private FlinkHooks() {}

  /** What a cluster is asked to do with a job. */
  public enum Request {
    TELL,
    CANCEL,
    SNAPSHOT;

    static Request of(String method) {
      return method.endsWith("Savepoint") || method.endsWith("Checkpoint")
          ? SNAPSHOT
          : method.startsWith("cancel") ? CANCEL : TELL;
    }
  }

  /** Hears what is done with Flink, by a test or by flink-verify. */
  public interface Listener {
    /** The options that {@code getExecutionEnvironment} is to use in place of the given ones. */
    Configuration options(Configuration given);

    /**
     * The executor for a job that an environment is about to run.
     *
     * @param cluster the one that a {@code TestStreamEnvironment} would use, or else null
     */
    PipelineExecutor executor(
        PipelineExecutor own,
        StreamExecutionEnvironment environment,
        @Nullable MiniCluster cluster);

    /** The executor for a job of an API that cannot be watched, such as "DataStream V2". */
    PipelineExecutor unsupported(PipelineExecutor own, String api);

    /** The parallelism that an environment is to take in place of the one it is given. */
    int settingParallelism(StreamExecutionEnvironment environment, int given);

    /** An environment is asked for its parallelism, as when an operator is added to it. */
    void gettingParallelism(StreamExecutionEnvironment environment);

    /** A job goes to a cluster. */
    void submitting();

    /**
     * A cluster is asked about its jobs.
     *
     * @param cluster null if it is reached over REST
     * @param job null for all of them
     */
    void asking(@Nullable MiniCluster cluster, @Nullable JobID job, Request request);

    /** A cluster is about to stop. */
    void closing(MiniCluster cluster);

    /** Flink's test utilities are about to cancel the jobs that a test has left running. */
    void cleaningUp();
  }

  /** Sets the JVM's one listener. */
  public static void listen(Listener next) {
    listener = next;
  }

  /** Called on entry to {@code getExecutionEnvironment(Configuration)}. */
  public static Configuration options(Configuration given) {
    return requireNonNull(listener).options(given);
  }

  /** Called in {@code executeAsync(StreamGraph)}. */
  public static PipelineExecutor executor(PipelineExecutor own, Object environment) {
    return requireNonNull(listener)
        .executor(own, (StreamExecutionEnvironment) environment, OwnClusters.of(own));
  }

  /** Called where the environment of another API gets its executor. */
  public static PipelineExecutor unsupported(PipelineExecutor own, String api) {
    return requireNonNull(listener).unsupported(own, api);
  }

  /** Called on entry to an environment's {@code setParallelism}. */
  public static int settingParallelism(Object environment, int given) {
    return requireNonNull(listener)
        .settingParallelism((StreamExecutionEnvironment) environment, given);
  }

  /** Called on entry to its {@code getParallelism}. */
  public static void gettingParallelism(Object environment) {
    requireNonNull(listener).gettingParallelism((StreamExecutionEnvironment) environment);
  }

  /** Called on entry to the methods of a cluster or a REST client that submit a job. */
  public static void submitting() {
    requireNonNull(listener).submitting();
  }

  /** Called on entry to those that take a job's id. */
  public static void asking(Object target, @Nullable JobID job, String method) {
    requireNonNull(listener)
        .asking(target instanceof MiniCluster cluster ? cluster : null, job, Request.of(method));
  }

  /** Called on entry to their {@code listJobs}. */
  public static void listing(Object target) {
    asking(target, null, "listJobs");
  }

  /** Called by the test utilities in place of their cluster's {@code start}. */
  public static void start(MiniCluster cluster) throws Exception {
    ClusterTuning.start(cluster);
  }

  /** Called on entry to a cluster's {@code closeAsync}. */
  public static void closing(Object target) {
    if (target instanceof MiniCluster cluster) {
      requireNonNull(listener).closing(cluster);
    }
  }

  /** Called on entry to the test utilities' methods that cancel all jobs. */
  public static void cleaningUp() {
    requireNonNull(listener).cleaningUp();
  }
}
