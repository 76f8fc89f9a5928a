package io.github.flinkverify.internal.fork;

import static java.util.stream.Collectors.toSet;
import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.platform.commons.support.ModifierSupport;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** Finds a suite's tests through the calling thread's context class loader. */
final class Discovery {

  private final Launcher launcher;
  private final Suite suite;
  private final int concurrentClasses;

  Discovery(Launcher launcher, Suite suite, int concurrentClasses) {
    this.concurrentClasses = concurrentClasses;
    this.launcher = launcher;
    this.suite = suite;
  }

  /** The tests that a request asks for, in the order in which they would run. */
  ForkMessage.Discovered list(ForkMessage.Discover wanted) {
    List<String> problems = new ArrayList<>();
    LauncherDiscoveryRequestBuilder request = request();
    for (String name : wanted.classes()) {
      try {
        Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        problems.addAll(overlooked(type));
        request.selectors(DiscoverySelectors.selectClass(type));
      } catch (ClassNotFoundException | LinkageError e) {
        problems.add(
            name + " cannot be loaded: " + e + ". If it holds no tests, add it to <excludes>.");
      }
    }
    if (!wanted.includedTags().isEmpty()) {
      request.filters(TagFilter.includeTags(wanted.includedTags()));
    }
    if (!wanted.excludedTags().isEmpty()) {
      request.filters(TagFilter.excludeTags(wanted.excludedTags()));
    }
    // A parameterized class drops its methods from the plan, and Maven selects tests by method.
    Map<String, MethodSource> methods = new LinkedHashMap<>();
    PostDiscoveryFilter noting =
        test -> {
          if (test.getSource().orElse(null) instanceof MethodSource method) {
            methods.put(test.getUniqueId().toString(), method);
          }
          return FilterResult.included(null);
        };
    TestPlan plan = launcher.discover(request.filters(noting).build());
    TestTree tree = new TestTree(plan);
    List<Node> tests = new ArrayList<>();
    for (TestIdentifier engine : plan.getRoots()) {
      tree.leavesBelow(engine).forEach(leaf -> tests.addAll(methodsOf(tree.node(leaf), methods)));
    }
    return new ForkMessage.Discovered(tests, problems);
  }

  /** A plan of just these tests, which this JVM or another has listed. */
  TestPlan plan(List<Node> tests) {
    Set<String> ids = tests.stream().map(Node::id).collect(toSet());
    PostDiscoveryFilter chosen =
        test -> FilterResult.includedIf(ids.contains(test.getUniqueId().toString()));
    LauncherDiscoveryRequestBuilder request = request().filters(chosen);
    tests.stream()
        .map(Node::outermostClass)
        .distinct()
        .forEach(name -> request.selectors(DiscoverySelectors.selectClass(name)));
    if (concurrentClasses > 1) {
      String classes = String.valueOf(concurrentClasses);
      Map.of(
              "enabled", "true",
              "mode.default", "same_thread",
              "mode.classes.default", "concurrent",
              "config.strategy", "fixed",
              "config.fixed.parallelism", classes,
              // Or the pool would add a thread for each test that waits for its job.
              "config.fixed.max-pool-size", classes)
          .forEach((name, value) ->
              request.configurationParameter("junit.jupiter.execution.parallel." + name, value));
    }
    return launcher.discover(request.build());
  }

  private static List<Node> methodsOf(Node leaf, Map<String, MethodSource> methods) {
    if (!leaf.methodName().isEmpty()) {
      return List.of(leaf);
    }
    List<Node> within = new ArrayList<>();
    methods.forEach((id, method) ->
        within.add(
            new Node(
                id, leaf.outermostClass(), method.getClassName(), method.getMethodName(), null)));
    within.removeIf(method -> !leaf.covers(method));
    return within.isEmpty() ? List.of(leaf) : within;
  }

  private LauncherDiscoveryRequestBuilder request() {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    suite.narrow(request);
    return request;
  }

  // JUnit passes over these without failing, so a test that was never run would look green.
  private static List<String> overlooked(Class<?> type) {
    List<String> problems = new ArrayList<>();
    boolean reachable =
        ModifierSupport.isAbstract(type)
            || (ModifierSupport.isNotPrivate(type)
                && (!type.isMemberClass()
                    || ModifierSupport.isStatic(type)
                    || isAnnotated(type, Nested.class)));
    for (Method method : type.getDeclaredMethods()) {
      if (!isAnnotated(method, PipelineTest.class)) {
        continue;
      }
      String start =
          "JUnit cannot run the pipeline test " + type.getName() + "." + method.getName();
      if (!reachable) {
        problems.add(start + ": its class must not be private, and needs @Nested if it is inner.");
      } else if (ModifierSupport.isPrivate(method)
          || ModifierSupport.isStatic(method)
          || method.getReturnType() != void.class) {
        problems.add(start + ": it must return void, and be neither private nor static.");
      }
    }
    return problems;
  }
}
