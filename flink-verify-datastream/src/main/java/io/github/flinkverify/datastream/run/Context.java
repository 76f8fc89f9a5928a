package io.github.flinkverify.datastream.run;

import io.github.flinkverify.datastream.internals.Contexts;
import io.github.flinkverify.engine.SetupException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironmentFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code getExecutionEnvironment()} reach one run, from the test's thread and those it
 * starts.
 */
final class Context {

  private static final List<FlinkRun> ACTIVE = new ArrayList<>();
  private static @Nullable StreamExecutionEnvironmentFactory sharedBefore;

  private final FlinkRun run;
  private final @Nullable StreamExecutionEnvironmentFactory localBefore;

  Context(FlinkRun run) {
    this.run = run;
    localBefore = Contexts.swapLocal(run::environment);
    synchronized (ACTIVE) {
      ACTIVE.add(run);
      StreamExecutionEnvironmentFactory replaced = Contexts.swapShared(Context::onAnotherThread);
      if (ACTIVE.size() == 1) {
        remember(replaced);
      }
    }
  }

  void close() {
    Contexts.swapLocal(localBefore);
    synchronized (ACTIVE) {
      ACTIVE.remove(run);
      if (ACTIVE.isEmpty()) {
        Contexts.swapShared(sharedBefore);
      }
    }
  }

  private static void remember(@Nullable StreamExecutionEnvironmentFactory factory) {
    sharedBefore = factory;
  }

  private static StreamExecutionEnvironment onAnotherThread(Configuration options) {
    synchronized (ACTIVE) {
      if (ACTIVE.size() != 1) {
        throw new SetupException(
            "While tests run concurrently, each must call getExecutionEnvironment() on its own thread.");
      }
      return ACTIVE.get(0).environment(options);
    }
  }
}
