package io.github.flinkverify.internal.fork;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.verdict.FindingsError;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.TestResult.Problem;
import io.github.flinkverify.internal.verdict.TestResult.Status;
import io.github.flinkverify.internal.verdict.Verdict;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Joins what JUnit and the checks say of each test into one result for Maven. */
final class Results implements TestExecutionListener, Verdicts.Listener {

  private final TestTree tree;
  private final List<Node> asked;
  private final Consumer<ForkMessage> maven;
  private final Map<String, Running> running = new HashMap<>();
  private final Map<String, Verdict> verdicts = new HashMap<>();

  private final Set<String> reached = new HashSet<>();

  private record Running(Node node, long startNanos) {}

  Results(TestPlan plan, List<Node> asked, Consumer<ForkMessage> maven) {
    this.asked = asked;
    this.tree = new TestTree(plan);
    this.maven = maven;
  }

  @Override
  public synchronized void executionStarted(TestIdentifier place) {
    Node node = tree.node(place);
    reached.add(node.id());
    running.put(node.id(), new Running(node, System.nanoTime()));
    maven.accept(new ForkMessage.Entered(node));
    if (tree.plan().getChildren(place).isEmpty()) {
      passOverMethodsOf(node);
    }
  }

  @Override
  public synchronized void executionSkipped(TestIdentifier place, String reason) {
    executionStarted(place);
    finish(place, Status.SKIPPED, new Problem("", reason, ""));
  }

  @Override
  public synchronized void executionFinished(TestIdentifier place, TestExecutionResult result) {
    Throwable thrown = result.getThrowable().orElse(null);
    Status status =
        switch (result.getStatus()) {
          case SUCCESSFUL -> Status.PASSED;
          case ABORTED -> Status.SKIPPED;
          case FAILED -> thrown instanceof AssertionError ? Status.FAILED : Status.ERROR;
        };
    boolean hasVerdict = verdicts.containsKey(place.getUniqueId());
    if (hasVerdict && thrown instanceof FindingsError) {
      // The verdict tells the findings. What is left is whatever failed afterwards.
      thrown = thrown.getSuppressed().length == 0 ? null : thrown.getSuppressed()[0];
    }
    finish(place, status, thrown == null ? null : Problems.of(thrown, hasVerdict));
  }

  @Override
  public synchronized void concluded(String uniqueId, Verdict verdict) {
    verdicts.put(uniqueId, verdict);
  }

  @Override
  public synchronized void stuck(String uniqueId, Throwable timeout) {
    Running test = running.remove(uniqueId);
    if (test != null) {
      Status status = timeout instanceof AssertionError ? Status.FAILED : Status.ERROR;
      conclude(test, status, Problems.of(timeout, false));
      maven.accept(new ForkMessage.Left(test.node()));
      maven.accept(new ForkMessage.Stuck());
    }
  }

  private void finish(TestIdentifier place, Status status, @Nullable Problem problem) {
    Running ended = running.remove(place.getUniqueId());
    if (ended == null) {
      return;
    }
    if (place.isTest()) {
      conclude(ended, status, problem);
    } else if (problem != null) {
      // A class that fails or is skipped before its tests does so for each of them.
      List<TestIdentifier> missed =
          tree.leavesBelow(place).stream().filter(test -> reached.add(test.getUniqueId())).toList();
      for (TestIdentifier test : missed) {
        Node node = tree.node(test);
        maven.accept(new ForkMessage.Concluded(node.id(), node.unchecked(status, problem)));
        passOverMethodsOf(node);
      }
      if (missed.isEmpty()) {
        conclude(ended, status, problem);
      }
    }
    maven.accept(new ForkMessage.Left(ended.node()));
  }

  // Those of a parameterized class run under other ids, so Maven must not go on waiting for them.
  private void passOverMethodsOf(Node leaf) {
    if (leaf.methodName().isEmpty()) {
      for (Node method : asked) {
        if (leaf.covers(method) && !method.methodName().isEmpty()) {
          maven.accept(new ForkMessage.Entered(method));
          maven.accept(new ForkMessage.Left(method));
        }
      }
    }
  }

  private void conclude(Running test, Status status, @Nullable Problem problem) {
    Node node = test.node();
    Verdict verdict = verdicts.remove(node.id());
    // Another extension can swallow the error that carries the findings, but not the findings.
    boolean swallowed =
        (status == Status.PASSED || status == Status.SKIPPED)
            && verdict != null
            && !verdict.errors().isEmpty();
    TestResult result =
        new TestResult(
            node.className(),
            node.methodName(),
            node.invocation(),
            swallowed ? Status.FAILED : status,
            TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - test.startNanos()),
            swallowed ? null : problem,
            verdict);
    maven.accept(new ForkMessage.Concluded(node.id(), result));
  }
}
