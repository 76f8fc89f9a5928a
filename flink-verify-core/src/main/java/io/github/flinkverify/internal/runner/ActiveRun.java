package io.github.flinkverify.internal.runner;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.verdict.TimeLimitExceeded;
import io.github.flinkverify.spi.Engine;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Fixture;
import io.github.flinkverify.spi.Run;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a test while it lasts: the engines' parts of it, its fixtures and its time limit. */
public final class ActiveRun implements Fixture.Scope {

  private final RunRequest request;
  private final List<Run> runs = new ArrayList<>();
  private final Map<Class<?>, Object> fixtures = new HashMap<>();
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final Watchdog watchdog;
  private final long start;

  /**
   * Starts a run on the calling thread.
   *
   * @param stuck hears of a test that is past its limit and does not answer interrupts
   */
  public ActiveRun(RunRequest request, Duration limit, Consumer<Throwable> stuck) {
    this(Engine::open, Thread.currentThread(), request, limit, stuck);
  }

  /** Starts, from any thread, a run that takes only the jobs that are handed to its engines. */
  public static ActiveRun detached(
      Thread test, RunRequest request, Duration limit, Consumer<Throwable> stuck) {
    return new ActiveRun(Engine::openDetached, test, request, limit, stuck);
  }

  private ActiveRun(
      BiFunction<Engine, RunRequest, Run> opener,
      Thread test,
      RunRequest request,
      Duration limit,
      Consumer<Throwable> stuck) {
    this.request = request;
    try {
      Engines.all().forEach(engine -> runs.add(opener.apply(engine, request)));
    } catch (RuntimeException e) {
      runs.forEach(Run::finish);
      throw e;
    }
    watchdog = new Watchdog(test, limit, runs, stuck);
    start = System.nanoTime();
  }

  /** Code of the test's. */
  public interface Body {
    void run() throws Throwable;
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
    TimeLimitExceeded exceeded = watchdog.exceeded();
    if (exceeded != null) {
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

  /** Ends the run, after {@code @AfterEach}, given the failure that it has had if any. */
  public FinishedRun finish(@Nullable Throwable failure) {
    TimeLimitExceeded exceeded = watchdog.stop();
    Throwable first = exceeded != null ? exceeded : failure;
    Throwable death = null;
    Observation seen = Observation.NONE;
    for (Run run : runs) {
      try {
        seen = seen.plus(run.finish());
        death = death != null ? death : run.unnoticedFailure();
      } catch (RuntimeException | LinkageError e) {
        seen =
            seen.plus(
                new Observation(
                    List.of(), List.of(Omission.ownFailure(Omission.EVERY_CHECK, e)), List.of()));
      }
    }
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        seen =
            seen.plus(
                new Observation(
                    List.of(),
                    List.of(),
                    List.of("A fixture could not be closed: " + Words.rootCause(e))));
      }
    }
    FinishedRun.Ending ending =
        exceeded != null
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
    return runs.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  @Override
  public void closeAfterRun(AutoCloseable resource) {
    resources.push(resource);
  }

  /** Whether a value is one that this run's fixtures made. */
  public boolean supplied(Class<?> type, @Nullable Object value) {
    return value != null && value.equals(fixtures.get(type));
  }
}
