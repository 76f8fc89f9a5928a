package io.github.flinkverify.internal.junit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.github.flinkverify.internal.runner.OpenRuns;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.hierarchical.EngineExecutionContext;
import org.junit.platform.engine.support.hierarchical.Node;

/**
 * Stands in Jupiter's tree for one of its nodes, and has a driver run the tests below. No extension
 * can run a test's life cycle twice, and the platform's {@link Node} can. It is a proxy because
 * both interfaces gain methods from one version of JUnit to the next.
 */
public final class DrivenNode implements InvocationHandler {
  private static final UniqueId.Segment JUPITER =
      UniqueId.forEngine("junit-jupiter").getLastSegment();

  private final TestDescriptor real;
  private final TestDriver driver;
  private @Nullable EngineExecutionContext parentContext;
  private boolean driven;

  private DrivenNode(TestDescriptor real, TestDriver driver) {
    this.real = real;
    this.driver = driver;
  }

  /** If a descriptor is Jupiter's root, puts the classes with tests for a driver in its hands. */
  public static void install(TestDescriptor descriptor, TestDriver driver) {
    if (isRoot(descriptor)) {
      // All are added again, to keep their order.
      for (TestDescriptor child : List.copyOf(descriptor.getChildren())) {
        descriptor.removeChild(child);
        descriptor.addChild(holdsTestsFor(driver, child) ? standIn(child, driver) : child);
      }
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    return switch (method.getName()) {
      case "equals" ->
          arguments[0] instanceof Proxy other
              && Proxy.getInvocationHandler(other) instanceof DrivenNode node
              && real.equals(node.real);
      case "getParent" ->
          real.getParent().map(parent -> isRoot(parent) ? parent : standIn(parent, driver));
      case "getChildren" ->
          real.getChildren().stream()
              .map(child -> standIn(child, driver))
              .collect(toCollection(LinkedHashSet::new));
      case "accept" -> accept((TestDescriptor) proxy, (TestDescriptor.Visitor) arguments[0]);
      case "prepare" -> prepare((EngineExecutionContext) arguments[0]);
      case "before" -> before((EngineExecutionContext) arguments[0]);
      case "execute" ->
          execute((EngineExecutionContext) arguments[0], (Node.DynamicTestExecutor) arguments[1]);
      case "cleanUp" -> driven ? null : forward(method, arguments);
      default -> forward(method, arguments);
    };
  }

  // Filters and pruning work on the real tree, where the root knows only this stand-in.
  private @Nullable Object accept(TestDescriptor proxy, TestDescriptor.Visitor visitor) {
    Optional<TestDescriptor> parent = real.getParent();
    real.accept(visitor);
    if (real.getParent().isEmpty()) {
      parent.ifPresent(root -> root.removeChild(proxy));
    }
    return null;
  }

  private EngineExecutionContext prepare(EngineExecutionContext parent) throws Exception {
    parentContext = parent;
    return setUp(parent, () -> node().prepare(parent));
  }

  private EngineExecutionContext before(EngineExecutionContext context) throws Exception {
    return real.isTest()
        ? node().before(context)
        : setUp(
            context,
            () -> {
              EngineExecutionContext ready = node().before(context);
              // Or a test that is not the driver's could be the one that initializes static fields.
              if (real.getSource().orElse(null) instanceof ClassSource source) {
                Class.forName(source.getClassName(), true, source.getJavaClass().getClassLoader());
              }
              return ready;
            });
  }

  @SuppressWarnings("try") // The scope is only there to be closed.
  private EngineExecutionContext setUp(
      EngineExecutionContext context, Callable<EngineExecutionContext> step) throws Exception {
    if (!holdsTestsFor(driver, real)) {
      return step.call();
    }
    OpenRuns.runTestsOnThisThread();
    try (AutoCloseable scope = driver.aroundSetUp(JupiterTest.extensionContext(context))) {
      return step.call();
    }
  }

  private EngineExecutionContext execute(
      EngineExecutionContext context, Node.DynamicTestExecutor executor) throws Throwable {
    if (!real.isTest() || !driver.takes(real)) {
      return node().execute(context, new DynamicTests(executor, driver));
    }
    driven = true;
    driver.run(new JupiterTest(node(), requireNonNull(parentContext), context, executor));
    return context;
  }

  private @Nullable Object forward(Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  @SuppressWarnings("unchecked") // It gets only the contexts that Jupiter's nodes have made.
  private Node<EngineExecutionContext> node() {
    return (Node<EngineExecutionContext>) real;
  }

  private static boolean isRoot(TestDescriptor descriptor) {
    return descriptor.getUniqueId().getLastSegment().equals(JUPITER);
  }

  private static boolean holdsTestsFor(TestDriver driver, TestDescriptor descriptor) {
    return descriptor.getChildren().isEmpty()
        ? driver.takes(descriptor)
        : descriptor.getChildren().stream().anyMatch(child -> holdsTestsFor(driver, child));
  }

  private static TestDescriptor standIn(TestDescriptor real, TestDriver driver) {
    return (TestDescriptor)
        Proxy.newProxyInstance(
            Node.class.getClassLoader(),
            new Class<?>[] {TestDescriptor.class, Node.class},
            new DrivenNode(real, driver));
  }

  /** The invocations of a template, and the tests of a factory, come to the driver too. */
  private record DynamicTests(Node.DynamicTestExecutor executor, TestDriver driver)
      implements Node.DynamicTestExecutor {
    @Override
    public void execute(TestDescriptor test) {
      executor.execute(standIn(test, driver));
    }

    @Override
    public Future<?> execute(TestDescriptor test, EngineExecutionListener listener) {
      return executor.execute(standIn(test, driver), listener);
    }

    @Override
    public void awaitFinished() throws InterruptedException {
      executor.awaitFinished();
    }
  }
}
