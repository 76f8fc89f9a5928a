package io.github.flinkverify.internal.runner;

import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.internal.verdict.FindingsError;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.TestCase;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * Runs one test as often as its verdict needs. Each further run finds the test's fields as the
 * first did, and once this is closed they are as the first run that passed left them, or else the
 * very first.
 */
public final class TestRuns implements AutoCloseable {
  private final RepeatableTest test;
  private final Consumer<Throwable> stuck;
  private final SharedFields fields;
  private boolean hasRun;

  /**
   * Notes the fields of a test that is about to run.
   *
   * @param stuck hears of a run that is past its limit and does not answer interrupts
   */
  public TestRuns(RepeatableTest test, Consumer<Throwable> stuck) {
    this.test = test;
    this.stuck = stuck;
    fields = new SharedFields(test.testClass(), test.sharedInstances());
  }

  /** Runs the test, with its jobs watched. */
  public FinishedRun run(RunRequest request, Duration limit) {
    Throwable failure = prepare();
    ActiveRun active = new ActiveRun(test.uniqueId(), request, limit, stuck);
    try {
      failure = failure != null ? failure : failureOf(test::run);
    } finally {
      active.end();
    }
    fields.afterRun(failure == null);
    return active.finish(failure);
  }

  /** Whether a run ended with an assumption that does not hold. */
  public static boolean isAborted(@Nullable Throwable failure) {
    return failure instanceof TestAbortedException
        || (failure != null && Reflect.isA(failure.getClass(), "AssumptionViolatedException"));
  }

  /** Throws what fails a test, with its findings, if there is anything. */
  public static void raise(TestCase test, FinishedRun observed, Conclusion conclusion)
      throws Throwable {
    Throwable failure = conclusion.failure();
    List<Finding> errors = conclusion.verdict().errors();
    boolean unnoticed = observed.ending() == FinishedRun.Ending.JOB_DIED;
    if (!errors.isEmpty()) {
      FindingsError findings = new FindingsError(test.title(), errors);
      if (failure == null || unnoticed) {
        throw findings;
      }
      failure.addSuppressed(findings);
    }
    if (failure != null) {
      throw unnoticed ? new AssertionError(failure.getMessage(), failure) : failure;
    }
  }

  @Override
  public void close() {
    fields.close();
  }

  private @Nullable Throwable prepare() {
    if (hasRun) {
      fields.beforeRerun();
    }
    hasRun = true;
    return failureOf(test::prepare);
  }

  private static @Nullable Throwable failureOf(ActiveRun.Body step) {
    try {
      step.run();
      return null;
    } catch (OutOfMemoryError e) {
      // JUnit does not go on after this either.
      throw e;
    } catch (Throwable e) {
      return e;
    } finally {
      // As JUnit does between tests.
      Thread.interrupted();
    }
  }
}
