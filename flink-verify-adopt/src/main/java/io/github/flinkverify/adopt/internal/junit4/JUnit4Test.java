package io.github.flinkverify.adopt.internal.junit4;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.internal.runner.OpenRuns;
import io.github.flinkverify.internal.runner.RepeatableTest;
import io.github.flinkverify.internal.runner.TestRuns;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.AssumptionViolatedException;
import org.junit.platform.engine.support.hierarchical.ThrowableCollector;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.ParentRunner;
import org.junit.runners.model.FrameworkMethod;

/**
 * Has a test's own runner run it, so that every rule takes part in every run.
 *
 * @param listeners those that the runner has added, such as Mockito's, which hear of each run
 */
record JUnit4Test(
    String uniqueId, ParentRunner<?> runner, Object child, List<RunListener> listeners)
    implements RepeatableTest {

  /** Runs a runner's child. If it is a test, a driver does, and JUnit hears of its one result. */
  static void runChild(
      Object parent,
      Object child,
      Object notifier,
      Supplier<String> startedId,
      JUnit4Patch.Driver driver) {
    ParentRunner<?> runner = (ParentRunner<?>) parent;
    Description test = Reflect.call(runner, "describeChild", child);
    // A runner that makes several tests of one method keeps count of its calls.
    if (!(child instanceof FrameworkMethod)
        || !test.isTest()
        || Collections.frequency(runner.getDescription().getChildren(), test) != 1
        || Reflect.<Boolean>call(runner, "isIgnored", child)
        || !OpenRuns.candidates().isEmpty()) {
      Reflect.call(runner, "runChild", child, notifier);
      return;
    }
    Map<Boolean, List<RunListener>> byOwner =
        Reflect.<List<RunListener>>get(notifier, "listeners").stream()
            .collect(partitioningBy(JUnit4Test::isJUnitsOwn));
    RunNotifier results = notifierOf(requireNonNull(byOwner.get(true)));
    results.fireTestStarted(test);
    try {
      driver.run(
          new JUnit4Test(startedId.get(), runner, child, requireNonNull(byOwner.get(false))));
    } catch (Throwable e) {
      if (TestRuns.isAborted(e)) {
        results.fireTestAssumptionFailed(new Failure(test, e));
      } else {
        results.fireTestFailure(new Failure(test, e));
      }
    }
    results.fireTestFinished(test);
  }

  @Override
  public Class<?> testClass() {
    return runner.getTestClass().getJavaClass();
  }

  @Override
  public void run() {
    ThrowableCollector failures = new ThrowableCollector(TestRuns::isAborted);
    RunNotifier notifier = notifierOf(listeners);
    notifier.addListener(
        new RunListener() {
          @Override
          public void testFailure(Failure failure) {
            failures.execute(() -> {
              throw failure.getException();
            });
          }

          @Override
          public void testAssumptionFailure(Failure failure) {
            testFailure(failure);
          }

          @Override
          public void testIgnored(Description test) {
            testFailure(
                new Failure(test, new AssumptionViolatedException("Its runner ignores it.")));
          }
        });
    Reflect.call(runner, "runChild", child, notifier);
    failures.assertEmpty();
  }

  // A notifier wraps each listener that is not thread-safe.
  private static boolean isJUnitsOwn(RunListener listener) {
    Object own =
        listener.getClass().getPackage().equals(RunListener.class.getPackage())
            ? Reflect.get(listener, "listener")
            : listener;
    return own.getClass().getName().startsWith("org.junit.");
  }

  private static RunNotifier notifierOf(List<RunListener> listeners) {
    RunNotifier notifier = new RunNotifier();
    listeners.forEach(notifier::addListener);
    return notifier;
  }
}
