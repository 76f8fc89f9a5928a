package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.flink.Contexts;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironmentFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code getExecutionEnvironment()} reach one run, from the test's thread and those it
 * starts.
 */
final class EnvironmentContext {

  private static final List<FlinkRun> ACTIVE = new ArrayList<>();
  private static final ThreadLocal<List<TestEnvironment>> EARLY =
      ThreadLocal.withInitial(ArrayList::new);
  private static final ThreadLocal<FlinkRun> OWN = new ThreadLocal<>();
  private static @Nullable StreamExecutionEnvironmentFactory sharedBefore;

  private final FlinkRun run;
  private final @Nullable StreamExecutionEnvironmentFactory localBefore;

  EnvironmentContext(FlinkRun run) {
    this.run = run;
    localBefore = Contexts.swapLocal(run::environment);
    OWN.set(run);
    EARLY.get().forEach(environment -> environment.join(run));
    EARLY.remove();
    activate(run);
  }

  private static void activate(FlinkRun run) {
    synchronized (ACTIVE) {
      ACTIVE.add(run);
      StreamExecutionEnvironmentFactory replaced =
          Contexts.swapShared(options -> current().environment(options));
      if (ACTIVE.size() == 1) {
        sharedBefore = replaced;
      }
    }
  }

  /** Until it is closed, makes environments that join the thread's next run. */
  static AutoCloseable early(Supplier<Settings> settings) {
    StreamExecutionEnvironmentFactory before =
        Contexts.swapLocal(
            options -> {
              TestEnvironment environment = new TestEnvironment(settings.get(), options, null);
              EARLY.get().add(environment);
              return environment;
            });
    return () -> Contexts.swapLocal(before);
  }

  /** The run of the calling thread, or else the only one. */
  static FlinkRun current() {
    synchronized (ACTIVE) {
      if (OWN.get() == null && ACTIVE.size() != 1) {
        throw new SetupException(
            ACTIVE.isEmpty()
                ? "This environment belongs to a pipeline test, and none is running."
                : "While tests run concurrently, each must build and execute its job on its own thread.");
      }
      return OWN.get() == null ? ACTIVE.get(0) : OWN.get();
    }
  }

  void close() {
    OWN.remove();
    Contexts.swapLocal(localBefore);
    synchronized (ACTIVE) {
      ACTIVE.remove(run);
      if (ACTIVE.isEmpty()) {
        Contexts.swapShared(sharedBefore);
      }
    }
  }
}
