package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.flink.Contexts;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.runner.OpenRuns;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironmentFactory;
import org.jspecify.annotations.Nullable;

/** Makes {@code getExecutionEnvironment()} give a {@link TestEnvironment}, until it is closed. */
final class EnvironmentContext implements StreamExecutionEnvironmentFactory, AutoCloseable {
  private static final List<EnvironmentContext> OPEN = new ArrayList<>();
  private static @Nullable StreamExecutionEnvironmentFactory sharedBefore;

  private final Supplier<Settings> settings;
  private final @Nullable StreamExecutionEnvironmentFactory localBefore = Contexts.local().get();

  private EnvironmentContext(Supplier<Settings> settings) {
    this.settings = settings;
  }

  /** Opens one, for the calling thread to close. */
  static EnvironmentContext open(Supplier<Settings> settings) {
    EnvironmentContext context = new EnvironmentContext(settings);
    Contexts.local().set(context);
    synchronized (OPEN) {
      if (!(Contexts.shared() instanceof EnvironmentContext)) {
        sharedBefore = Contexts.shared();
      }
      OPEN.add(context);
      Contexts.setShared(context);
    }
    return context;
  }

  /** The run that the calling thread works for, or null outside any. */
  static @Nullable FlinkRun currentRun() {
    List<ActiveRun> candidates = OpenRuns.candidates();
    if (candidates.size() > 1) {
      throw new SetupException(
          "While tests run concurrently, each must build and execute its job on its own thread.");
    }
    return candidates.isEmpty() ? null : candidates.get(0).run(FlinkRun.class);
  }

  @Override
  public StreamExecutionEnvironment createExecutionEnvironment(Configuration options) {
    FlinkRun run = currentRun();
    return run == null
        ? new TestEnvironment(settings.get(), options, null)
        : run.environment(options);
  }

  // A factory that the test's class has set in the meantime stays.
  @Override
  public void close() {
    if (equals(Contexts.local().get())) {
      Contexts.local().set(localBefore);
    }
    synchronized (OPEN) {
      OPEN.remove(this);
      if (Contexts.shared() instanceof EnvironmentContext) {
        Contexts.setShared(OPEN.isEmpty() ? sharedBefore : OPEN.get(OPEN.size() - 1));
      }
    }
  }
}
