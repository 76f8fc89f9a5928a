package io.github.flinkverify.adopt.suite;

import io.github.flinkverify.adopt.watch.Jobs;
import io.github.flinkverify.engine.RunRequest;
import io.github.flinkverify.junit.Verdicts;
import io.github.flinkverify.observation.Observation;
import io.github.flinkverify.verify.Attempt;
import io.github.flinkverify.verify.Trial;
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
record Reruns(Launcher launcher, TestIdentifier test) {

  /** Starts a run of a test that is on some thread. */
  static Trial trial(TestIdentifier test, Thread thread, RunRequest request, Duration limit) {
    return Trial.detached(
        thread, request, limit, timeout -> Verdicts.publishStuck(test.getUniqueId(), timeout));
  }

  /** Runs it with its jobs observed, and under a condition. */
  Attempt observed(RunRequest request, Duration limit) {
    return run(thread -> trial(test, thread, request, limit));
  }

  /** Runs it as the project's own build does. */
  Attempt unobserved() {
    return run(null);
  }

  private Attempt run(@Nullable Function<Thread, Trial> opener) {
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
    private final @Nullable Function<Thread, Trial> opener;
    private final Watches watches = new Watches();
    private volatile Attempt attempt =
        withNoJob(new AssertionError("The test did not start again."));

    Pass(String id, @Nullable Function<Thread, Trial> opener) {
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
      Jobs jobs = place.getParentId().isPresent() ? watches.take(place).close() : null;
      if (place.getUniqueId().equals(id)) {
        Throwable failure = result.getThrowable().orElse(null);
        attempt = jobs == null ? withNoJob(failure) : jobs.finish(failure);
      }
    }

    private static Attempt withNoJob(@Nullable Throwable failure) {
      return new Attempt(Observation.NONE, failure, Duration.ZERO);
    }
  }
}
