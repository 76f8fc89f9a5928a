package io.github.flinkverify.adopt.internal.suite;

import io.github.flinkverify.adopt.internal.watch.ObservedJobs;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Observation;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/**
 * Runs one test again, alone, as an IDE would. Its framework does all the set-up, so that rules,
 * runners and extensions of every kind take part.
 */
record SoloRuns(Launcher launcher, TestIdentifier test) {

  /** Starts a run of a test that is on some thread. */
  static ActiveRun active(TestIdentifier test, Thread thread, RunRequest request, Duration limit) {
    return ActiveRun.detached(
        thread, request, limit, timeout -> Verdicts.publishStuck(test.getUniqueId(), timeout));
  }

  /** Runs it with its jobs observed, and under a condition. */
  FinishedRun observed(RunRequest request, Duration limit) {
    return run(thread -> active(test, thread, request, limit));
  }

  /** Runs it as the project's own build does. */
  FinishedRun unobserved() {
    return run(null);
  }

  private FinishedRun run(@Nullable Function<Thread, ActiveRun> opener) {
    Pass pass = new Pass(test.getUniqueId(), opener);
    launcher.execute(
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectUniqueId(test.getUniqueId()))
            // A test's own limit allows for no crashes. The trial has one that does.
            .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
            .build(),
        pass);
    return pass.attempt;
  }

  private static final class Pass implements TestExecutionListener {
    private final String id;
    private final @Nullable Function<Thread, ActiveRun> opener;
    private final Watches watches = new Watches();
    private volatile FinishedRun attempt =
        withNoJob(new AssertionError("The test did not start again."));

    Pass(String id, @Nullable Function<Thread, ActiveRun> opener) {
      this.id = id;
      this.opener = opener;
    }

    // A runner that cannot filter runs the test's siblings too.
    @Override
    public void executionStarted(TestIdentifier place) {
      if (place.getParentId().isPresent()) {
        watches.open(place, place.isTest() && !place.getUniqueId().equals(id) ? null : opener);
      }
    }

    @Override
    public void executionFinished(TestIdentifier place, TestExecutionResult result) {
      ObservedJobs jobs = place.getParentId().isPresent() ? watches.take(place).close() : null;
      if (place.getUniqueId().equals(id)) {
        Throwable failure = result.getThrowable().orElse(null);
        attempt = jobs == null ? withNoJob(failure) : jobs.finish(failure);
      }
    }

    private static FinishedRun withNoJob(@Nullable Throwable failure) {
      return new FinishedRun(
          Observation.NONE, failure, FinishedRun.Ending.BY_THE_TEST, Duration.ZERO);
    }
  }
}
