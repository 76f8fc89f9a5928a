package io.github.flinkverify.internal.runner;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.internal.verdict.TimeLimitExceeded;
import io.github.flinkverify.spi.Run;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a run that is past its time limit. The test stays on its own thread, with its thread-locals.
 */
final class Watchdog {

  private static final int GRACE_SECONDS = 5;
  private static final ScheduledThreadPoolExecutor CLOCK = clock();

  private final Thread test;
  private final Duration limit;
  private final List<Run> runs;
  private final Consumer<Throwable> stuck;
  private Future<?> next;
  private @Nullable TimeLimitExceeded exceeded;
  private int interrupts;
  private boolean stopped;

  Watchdog(Thread test, Duration limit, List<Run> runs, Consumer<Throwable> stuck) {
    this.test = test;
    this.limit = limit;
    this.runs = runs;
    this.stuck = stuck;
    // Time at a breakpoint is not the test's.
    next =
        Debugger.ATTACHED
            ? new CompletableFuture<>()
            : CLOCK.schedule(this::bark, limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Stops watching, on the test's thread, and returns the failure if the limit was passed. */
  synchronized @Nullable TimeLimitExceeded stop() {
    if (!stopped && exceeded != null) {
      Thread.interrupted();
    }
    stopped = true;
    next.cancel(false);
    return exceeded;
  }

  synchronized @Nullable TimeLimitExceeded exceeded() {
    return exceeded;
  }

  private synchronized void bark() {
    if (stopped) {
      return;
    }
    if (exceeded == null) {
      exceeded =
          new TimeLimitExceeded(
              limit, test, runs.stream().map(Watchdog::describe).collect(joining("\n")));
      runs.forEach(Watchdog::abort);
    }
    if (interrupts++ == GRACE_SECONDS) {
      stuck.accept(exceeded);
    }
    test.interrupt();
    next = CLOCK.schedule(this::bark, 1, TimeUnit.SECONDS);
  }

  // Whatever an engine does wrong here, the test must still be interrupted.
  private static String describe(Run run) {
    try {
      return run.describe();
    } catch (RuntimeException | LinkageError e) {
      return "Its jobs cannot be described: " + e;
    }
  }

  private static void abort(Run run) {
    try {
      run.abort();
    } catch (RuntimeException | LinkageError e) {
      // The run is finished afterwards, which cancels its jobs again.
    }
  }

  private static ScheduledThreadPoolExecutor clock() {
    ScheduledThreadPoolExecutor clock =
        new ScheduledThreadPoolExecutor(1, task -> Threads.daemon("flink-verify-watchdog", task));
    clock.setRemoveOnCancelPolicy(true);
    return clock;
  }

  private static final class Debugger {
    static final boolean ATTACHED =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(argument ->
                argument.startsWith("-agentlib:jdwp") || argument.startsWith("-Xrunjdwp"));
  }
}
