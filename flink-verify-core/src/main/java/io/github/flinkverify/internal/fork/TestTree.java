package io.github.flinkverify.internal.fork;

import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Names the places of a test plan as reports do: by class, method and invocation. */
record TestTree(TestPlan plan) {

  /** The tests within a container. A template counts as one until it has been invoked. */
  List<TestIdentifier> leavesBelow(TestIdentifier container) {
    List<TestIdentifier> leaves = new ArrayList<>();
    for (TestIdentifier child : plan.getChildren(container)) {
      List<TestIdentifier> below = leavesBelow(child);
      leaves.addAll(below.isEmpty() ? List.of(child) : below);
    }
    return leaves;
  }

  Node node(TestIdentifier place) {
    Deque<TestIdentifier> path = new ArrayDeque<>();
    for (TestIdentifier at = place; at.getParentId().isPresent(); ) {
      path.addFirst(at);
      at = plan.getParent(at).orElseThrow();
    }
    String outermostClass = "";
    String className = "";
    String methodName = "";
    List<String> invocation = new ArrayList<>();
    for (TestIdentifier step : path) {
      TestSource source = step.getSource().orElse(null);
      if (!methodName.isEmpty()) {
        invocation.add(step.getDisplayName());
      } else if (source instanceof MethodSource method) {
        className = method.getClassName();
        methodName = method.getMethodName();
      } else if (source instanceof ClassSource type && !type.getClassName().equals(className)) {
        className = type.getClassName();
      } else {
        invocation.add(step.getDisplayName());
      }
      outermostClass = outermostClass.isEmpty() ? className : outermostClass;
    }
    return new Node(
        place.getUniqueId(),
        outermostClass,
        className,
        methodName,
        invocation.isEmpty() ? null : String.join(" ", invocation));
  }
}
