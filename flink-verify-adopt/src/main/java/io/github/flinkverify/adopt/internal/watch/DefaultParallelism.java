package io.github.flinkverify.adopt.internal.watch;

import io.github.flinkverify.Check;
import io.github.flinkverify.adopt.internal.flink.OwnClusters;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.observation.Omission;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The parallelism of the environments that have only their cluster's default of 1. A run can raise
 * it, wherever and whenever the test has made them.
 */
public final class DefaultParallelism {
  private static final int CHOSEN = 0;

  // What each test environment was last given here, or that its parallelism is the test's choice.
  private static final Map<StreamExecutionEnvironment, Integer> APPLIED =
      Collections.synchronizedMap(new WeakHashMap<>());

  // A test with a time limit runs on a thread of its own.
  private static final ThreadLocal<Raise> RAISE = new InheritableThreadLocal<>();

  /** What a run reports that could have had more. */
  public static final Omission ONE_SLOT =
      Omission.inconclusive(
          Check.PARALLELISM,
          "the test's own cluster has one slot, and no further run was made on more");

  private DefaultParallelism() {}

  /** One run's parallelism, and the environments that have taken it. */
  private record Raise(AtomicInteger parallelism, Set<StreamExecutionEnvironment> environments) {}

  /** Makes a run in which those environments have another parallelism. */
  public static FinishedRun raisedTo(int parallelism, Supplier<FinishedRun> run) {
    Raise raise = new Raise(new AtomicInteger(parallelism), new CopyOnWriteArraySet<>());
    RAISE.set(raise);
    try {
      return run.get();
    } finally {
      raise.parallelism().set(1);
      RAISE.remove();
      for (StreamExecutionEnvironment environment : raise.environments()) {
        // A job that Flink refused to compile would stay there for the next test.
        environment.getTransformations().clear();
        getting(environment);
      }
    }
  }

  static boolean isRaised() {
    return wanted() > 1;
  }

  /** Whether the test has left an environment's parallelism to its cluster. */
  static boolean holdsFor(StreamExecutionEnvironment environment) {
    return APPLIED.getOrDefault(environment, CHOSEN) == environment.getConfig().getParallelism();
  }

  // The first call is its constructor's, with the cluster's default.
  static int setting(StreamExecutionEnvironment environment, int given) {
    // Flink unsets it while it expands a sink, and sets it back through the execution config.
    if (!OwnClusters.isTestEnvironment(environment)
        || given == ExecutionConfig.PARALLELISM_DEFAULT) {
      return given;
    }
    boolean isDefault =
        given == 1
            && !APPLIED.containsKey(environment)
            && environment
                .getConfiguration()
                .getOptional(CoreOptions.DEFAULT_PARALLELISM)
                .isEmpty();
    APPLIED.put(environment, isDefault ? wanted() : CHOSEN);
    return isDefault ? wanted() : given;
  }

  // One that is kept in a field serves runs of either kind.
  static void getting(StreamExecutionEnvironment environment) {
    if (APPLIED.containsKey(environment) && holdsFor(environment)) {
      APPLIED.put(environment, wanted());
      environment.getConfig().setParallelism(wanted());
      if (isRaised()) {
        RAISE.get().environments().add(environment);
      }
    }
  }

  private static int wanted() {
    Raise raise = RAISE.get();
    return raise == null ? 1 : raise.parallelism().get();
  }
}
