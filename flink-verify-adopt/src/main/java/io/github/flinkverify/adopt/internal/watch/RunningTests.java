package io.github.flinkverify.adopt.internal.watch;

import io.github.flinkverify.internal.junit.PipelineTestFilter;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.runner.OpenRuns;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Settings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/**
 * The tests and containers that are running, each with the reasons why jobs went unchecked in it.
 * JUnit tells of each on the thread that runs it.
 */
public final class RunningTests implements TestExecutionListener {
  private final List<Running> running = new CopyOnWriteArrayList<>();
  private final Set<String> verified = ConcurrentHashMap.newKeySet();

  private final Settings settings;

  private record Running(TestIdentifier identifier, Thread thread, Set<String> unchecked) {
    boolean holds(Running other) {
      return other.identifier.getUniqueIdObject().hasPrefix(identifier.getUniqueIdObject());
    }
  }

  public RunningTests(Settings settings) {
    this.settings = settings;
  }

  @Override
  public void executionStarted(TestIdentifier identifier) {
    OpenRuns.runTestsOnThisThread();
    running.add(new Running(identifier, Thread.currentThread(), new CopyOnWriteArraySet<>()));
  }

  @Override
  public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
    String id = identifier.getUniqueId();
    if (identifier.isTest() && !verified.remove(id) && !isPipelineTest(identifier)) {
      UncheckedJobs jobs = unchecked(id);
      if (!jobs.reasons().isEmpty()) {
        Verdicts.publish(id, jobs.alone());
      }
    }
    running.removeIf(it -> it.identifier().equals(identifier));
  }

  /** The test that the calling thread has started last. */
  public TestIdentifier current() {
    return own().orElseThrow().identifier();
  }

  /** The name of that test's method or, for a dynamic test, of its factory. */
  public String currentMethod() {
    Running test = own().orElseThrow();
    return running.stream()
        .filter(it -> it.holds(test))
        .flatMap(it -> it.identifier().getSource().stream())
        .flatMap(source ->
            source instanceof MethodSource method
                ? Stream.of(method.getMethodName())
                : Stream.empty())
        .reduce((outer, inner) -> inner)
        .orElse(test.identifier().getDisplayName());
  }

  /**
   * Publishes the verdict of a test that has one. Any other gets one here, if a job went unchecked.
   */
  public void publish(String uniqueId, Verdict verdict) {
    verified.add(uniqueId);
    Verdicts.publish(uniqueId, verdict);
  }

  boolean isPipelineTest(ActiveRun run) {
    return find(run.uniqueId()).stream().anyMatch(it -> isPipelineTest(it.identifier()));
  }

  private static boolean isPipelineTest(TestIdentifier test) {
    return PipelineTestFilter.isPipelineTest(test.getTags(), test.getSource());
  }

  /** Notes a job for whatever the calling thread may be working for. */
  void noteUnchecked(String reason) {
    List<Running> candidates =
        own()
            .map(List::of)
            .orElseGet(() ->
                running.stream()
                    .filter(it -> running.stream().filter(it::holds).count() == 1)
                    .toList());
    for (Running candidate : candidates) {
      candidate
          .unchecked()
          .add(
              !candidate.identifier().isTest()
                  ? "a job ran outside a test method, as in @BeforeAll"
                  : candidates.size() > 1
                      ? "a job started on a thread of its own while several tests were running"
                      : reason);
    }
  }

  /** The jobs that have gone unchecked in a running test, or in the containers around it. */
  public UncheckedJobs unchecked(String uniqueId) {
    return new UncheckedJobs(
        find(uniqueId).stream()
            .flatMap(test -> running.stream().filter(it -> it.holds(test)))
            .flatMap(it -> it.unchecked().stream())
            .distinct()
            .toList(),
        settings);
  }

  private Optional<Running> find(String uniqueId) {
    return running.stream()
        .filter(it -> it.identifier().getUniqueId().equals(uniqueId))
        .findFirst();
  }

  private Optional<Running> own() {
    return running.stream()
        .filter(it -> it.thread().equals(Thread.currentThread()))
        .reduce((outer, inner) -> inner);
  }
}
