package io.github.flinkverify.internal.junit;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.internal.runner.RepeatableTest;
import io.github.flinkverify.internal.runner.TestRuns;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.support.hierarchical.EngineExecutionContext;
import org.junit.platform.engine.support.hierarchical.Node;
import org.junit.platform.engine.support.hierarchical.ThrowableCollector;
import org.opentest4j.TestAbortedException;

/** Has Jupiter's own node run a test, so that every extension takes part in every run. */
public final class JupiterTest implements RepeatableTest {
  private final Node<EngineExecutionContext> node;
  private final EngineExecutionContext parent;
  private final Node.DynamicTestExecutor dynamicTests;
  private final ExtensionContext first;
  private @Nullable EngineExecutionContext prepared;

  JupiterTest(
      Node<EngineExecutionContext> node,
      EngineExecutionContext parent,
      EngineExecutionContext prepared,
      Node.DynamicTestExecutor dynamicTests) {
    this.node = node;
    this.parent = parent;
    this.prepared = prepared;
    this.dynamicTests = dynamicTests;
    first = extensionContext(prepared);
  }

  /** Jupiter's context is public, but in a jar that only the test runtime has. */
  static ExtensionContext extensionContext(EngineExecutionContext context) {
    return Reflect.call(context, "getExtensionContext");
  }

  /** The context of its first run. */
  ExtensionContext context() {
    return first;
  }

  /** That context, and those of the containers around it. */
  Stream<ExtensionContext> contexts() {
    return Stream.iterate(
            Optional.of(first),
            Optional::isPresent,
            level -> level.flatMap(ExtensionContext::getParent))
        .flatMap(Optional::stream);
  }

  @Override
  public String uniqueId() {
    return first.getUniqueId();
  }

  @Override
  public Class<?> testClass() {
    return contexts().flatMap(level -> level.getTestClass().stream()).findFirst().orElseThrow();
  }

  @Override
  public List<Object> sharedInstances() {
    return contexts()
        .skip(1)
        .flatMap(level -> level.getTestInstances().stream())
        .flatMap(instances -> instances.getAllInstances().stream())
        .toList();
  }

  @Override
  public void prepare() throws Exception {
    if (prepared == null) {
      prepared = node.prepare(parent);
    }
  }

  @Override
  public void run() {
    EngineExecutionContext context = requireNonNull(prepared);
    prepared = null;
    ThrowableCollector failures = new ThrowableCollector(TestRuns::isAborted);
    failures.execute(() -> {
      // This is also where Jupiter throws what kept it from making an instance.
      if (!first.equals(extensionContext(context)) && node.shouldBeSkipped(context).isSkipped()) {
        throw new TestAbortedException("The test was disabled after its first run.");
      }
      node.execute(context, dynamicTests);
    });
    failures.execute(() -> node.cleanUp(context));
    failures.assertEmpty();
  }
}
