package io.github.flinkverify.datastream.internal.flink;

import java.io.IOException;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironmentFactory;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * What an environment keeps to itself: the factory that makes it, and what it shares with its jobs.
 */
public final class Contexts {
  private static final FlinkClass ENVIRONMENT = FlinkClass.of(StreamExecutionEnvironment.class);

  // Flink can set the factory behind getExecutionEnvironment(), but not read or restore it.
  static final FlinkField<StreamExecutionEnvironmentFactory> SHARED =
      ENVIRONMENT.field("contextEnvironmentFactory");
  static final FlinkField<ThreadLocal<@Nullable StreamExecutionEnvironmentFactory>> LOCAL =
      ENVIRONMENT.field("threadLocalContextEnvironmentFactory");

  // A graph has its environment's very object, and no setter.
  static final FlinkField<ExecutionConfig> CONFIG =
      FlinkClass.of(StreamGraph.class).field("executionConfig");

  // It is public only from Flink 2 on.
  static final FlinkMethod<Integer> MAX_PARALLELISM =
      FlinkClass.of(StreamNode.class).method("getMaxParallelism", 0);

  private Contexts() {}

  /** The factory for all threads. */
  public static @Nullable StreamExecutionEnvironmentFactory shared() {
    return SHARED.getNullable(null);
  }

  public static void setShared(@Nullable StreamExecutionEnvironmentFactory factory) {
    SHARED.set(null, factory);
  }

  /** The factory of each thread, which goes above the shared one. */
  public static ThreadLocal<@Nullable StreamExecutionEnvironmentFactory> local() {
    return LOCAL.get(null);
  }

  /** Gives a graph a configuration of its own, so that a change to it reaches no later job. */
  public static void detach(StreamGraph graph, ClassLoader loader)
      throws IOException, ClassNotFoundException {
    CONFIG.set(graph, InstantiationUtil.clone(graph.getExecutionConfig(), loader));
  }

  /** Whether an operator's parallelism is above the maximum that the job gave it. */
  public static boolean exceedsMaxParallelism(StreamNode node) {
    int most = MAX_PARALLELISM.call(node);
    return most > 0 && node.getParallelism() > most;
  }
}
