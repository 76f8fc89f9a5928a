package io.github.flinkverify.internal.runner;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.internal.verdict.TimeLimitExceeded;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Fixture;
import io.github.flinkverify.spi.Run;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a test while it lasts: the engines' parts of it, its fixtures and its time limit. It
 * is made and ended on the test's thread.
 */
public final class ActiveRun implements Fixture.Scope {
  private final String uniqueId;
  private final RunRequest request;
  private final Duration limit;
  private final Consumer<Throwable> stuck;
  private final Thread thread = Thread.currentThread();
  private final List<Run> runs = new CopyOnWriteArrayList<>();
  private final Map<Class<?>, Object> fixtures = new HashMap<>();
  private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
  private final long start = System.nanoTime();
  private @Nullable Watchdog watchdog;
  private boolean ended;
  private Observation seen = Observation.NONE;
  private @Nullable Throwable death;
  private @Nullable TimeLimitExceeded exceeded;

  ActiveRun(String uniqueId, RunRequest request, Duration limit, Consumer<Throwable> stuck) {
    this.uniqueId = uniqueId;
    this.request = request;
    this.limit = limit;
    this.stuck = stuck;
    OpenRuns.add(this);
  }

  /** Code of the test's. */
  public interface Body {
    void run() throws Throwable;
  }

  /** The JUnit Platform's id for its test. */
  public String uniqueId() {
    return uniqueId;
  }

  /** Opens the engines' parts and starts the time limit, unless that has been done. */
  public synchronized void open() {
    if (watchdog == null && !ended) {
      watchdog = new Watchdog(thread, limit, runs, stuck);
      Engines.all().forEach(engine -> runs.add(engine.open(request)));
    }
  }

  /** Runs the test method, and throws its failure in the form that explains it best. */
  public void test(Body method) throws Throwable {
    Throwable failure = null;
    try {
      method.run();
    } catch (Throwable e) {
      failure = e;
    }
    for (Run run : runs) {
      try {
        run.testEnded(failure);
      } catch (Exception | AssertionError e) {
        failure = failure == null ? e : failure;
      }
    }
    if (watchdog != null && watchdog.exceeded() != null) {
      throw requireNonNull(watchdog.stop());
    }
    if (failure != null) {
      for (Run run : runs) {
        failure = run.explain(failure);
      }
      throw failure;
    }
  }

  /** This run's one value of a fixture's type. */
  public Object fixture(Class<?> type) {
    Object value = fixtures.get(type);
    if (value == null) {
      value = Engines.fixture(type).orElseThrow().create(this);
      fixtures.put(type, value);
    }
    return value;
  }

  /** Ends its jobs and closes its fixtures, unless that has been done. */
  public void end() {
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
    }
    OpenRuns.remove(this);
    exceeded = watchdog == null ? null : watchdog.stop();
    for (Run run : runs) {
      try {
        seen = seen.plus(run.finish());
        death = death != null ? death : run.unnoticedFailure();
      } catch (RuntimeException | LinkageError e) {
        Omission failure = Omission.ownFailure(Omission.EVERY_CHECK, e);
        seen = seen.plus(new Observation(List.of(), List.of(failure), List.of()));
      }
    }
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        String notice = "A fixture could not be closed: " + Words.rootCause(e);
        seen = seen.plus(new Observation(List.of(), List.of(), List.of(notice)));
      }
    }
  }

  /** What came of it, given the failure that its framework reports, if any. */
  FinishedRun finish(@Nullable Throwable failure) {
    end();
    Throwable first = exceeded != null ? exceeded : failure;
    FinishedRun.Ending ending =
        exceeded != null || (request.observed() != null && isTimeout(failure))
            ? FinishedRun.Ending.TIMED_OUT
            : first == null && death != null
                ? FinishedRun.Ending.JOB_DIED
                : FinishedRun.Ending.BY_THE_TEST;
    return new FinishedRun(
        seen, first != null ? first : death, ending, Duration.ofNanos(System.nanoTime() - start));
  }

  @Override
  public RunRequest request() {
    return request;
  }

  @Override
  public <R extends Run> R run(Class<R> type) {
    open();
    return runs.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  @Override
  public void closeAfterRun(AutoCloseable resource) {
    resources.push(resource);
  }

  // A limit of the test's own, such as @Timeout, leaves no time for what a condition adds.
  private static boolean isTimeout(@Nullable Throwable failure) {
    return failure instanceof TimeoutException
        || (failure instanceof AssertionError && failure.getCause() instanceof TimeoutException)
        || (failure instanceof AssertionError
            && failure.getCause() != null
            && Reflect.isA(
                failure.getCause().getClass(), "PreemptiveTimeoutUtils$ExecutionTimeoutException"))
        || (failure != null && Reflect.isA(failure.getClass(), "TestTimedOutException"));
  }
}
