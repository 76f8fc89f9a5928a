package io.github.flinkverify.maven.run;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.TestResult.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How far a JVM has come with its tests, and so which of them to blame if it dies. */
final class Progress {

  private final CollectedResults results;
  private final Map<String, Node> waiting = new LinkedHashMap<>();
  private final List<Node> open = new ArrayList<>();

  Progress(List<Node> tests, CollectedResults results) {
    this.results = results;
    tests.forEach(test -> waiting.put(test.id(), test));
  }

  void hear(ForkMessage event) {
    switch (event) {
      case ForkMessage.Entered(Node node) -> {
        open.add(node);
        waiting.remove(node.id());
      }
      case ForkMessage.Concluded concluded -> {
        waiting.remove(concluded.id());
        open.removeIf(node -> node.id().equals(concluded.id()));
        results.add(concluded.id(), concluded.result());
      }
      case ForkMessage.Left(Node node) -> {
        open.remove(node);
        if (node.methodName().isEmpty()) {
          results.classFinished(node.className());
        }
      }
      default -> {}
    }
  }

  /** The tests that have not begun. */
  List<Node> waiting() {
    return List.copyOf(waiting.values());
  }

  /** Whether a test is running, and so has a time limit of its own. */
  boolean isInTest() {
    return open.stream().anyMatch(node -> !node.methodName().isEmpty());
  }

  /**
   * Fails the tests that the JVM was running when it was lost or, if it was in the set-up of a
   * class, those of that class.
   *
   * @return whether it was in any class, so that a new JVM would get further
   */
  boolean blame(Problem cause) {
    List<Node> innermost =
        open.stream()
            .filter(node -> !node.className().isEmpty())
            .filter(node -> open.stream().filter(node::covers).count() == 1)
            .toList();
    for (Node place : innermost) {
      List<Node> unreached = waiting.values().stream().filter(place::covers).toList();
      for (Node test : unreached.isEmpty() ? List.of(place) : unreached) {
        waiting.remove(test.id());
        results.add(test.id(), test.unchecked(TestResult.Status.ERROR, cause));
      }
    }
    abandon(innermost);
    return !innermost.isEmpty();
  }

  /** Gives up on a JVM in which a test is stuck. That test has had its result. */
  void abandon() {
    abandon(List.of());
  }

  // A test that has begun is not run again, or its finished invocations would count twice.
  private void abandon(List<Node> blamed) {
    for (Node node : open) {
      if (!node.methodName().isEmpty() && !blamed.contains(node)) {
        results.problem(
            "%s.%s lost its JVM before it was over. Any later invocations of it did not run."
                .formatted(node.className(), node.methodName()));
      }
    }
    open.clear();
  }
}
