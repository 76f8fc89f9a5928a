package io.github.flinkverify.internal.junit;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.runner.RepeatableTest;
import io.github.flinkverify.internal.system.Folders;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Repeats the calls that Jupiter made for a test, on fresh instances. Jupiter has no way to run a
 * test again from within, so other extensions are not called: what they injected is carried over.
 */
final class JupiterRerun implements RepeatableTest {

  private final ExtensionContext context;
  private final ActiveRun first;
  private final IdentityHashMap<Object, Map<Field, Object>> injected = new IdentityHashMap<>();
  private final List<ReflectiveInvocationContext<Method>> setUp = new ArrayList<>();
  private final List<ReflectiveInvocationContext<Method>> tearDown = new ArrayList<>();
  private @Nullable ReflectiveInvocationContext<Method> test;

  /**
   * Made before {@code @BeforeEach}, when a field holds only what constructors and extensions set.
   */
  JupiterRerun(ExtensionContext context, ActiveRun first) {
    this.context = context;
    this.first = first;
    context
        .getRequiredTestInstances()
        .getAllInstances()
        .forEach(instance -> injected.put(instance, Instances.fields(instance)));
  }

  void setUpWith(ReflectiveInvocationContext<Method> method) {
    setUp.add(method);
  }

  void testWith(ReflectiveInvocationContext<Method> method) {
    test = method;
  }

  void tearDownWith(ReflectiveInvocationContext<Method> method) {
    tearDown.add(method);
  }

  @Override
  public void run(ActiveRun active) throws Throwable {
    if (test == null) {
      throw new IllegalStateException("The test's set-up failed.");
    }
    ReflectiveInvocationContext<Method> method = test;
    IdentityHashMap<Object, Object> fresh = instances(active);
    List<Throwable> failures = new ArrayList<>();
    try {
      for (ReflectiveInvocationContext<Method> call : setUp) {
        invoke(call, fresh, active);
      }
      active.test(() -> invoke(method, fresh, active));
    } catch (Throwable e) {
      failures.add(e);
    }
    for (ReflectiveInvocationContext<Method> call : tearDown) {
      try {
        invoke(call, fresh, active);
      } catch (Throwable e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  private IdentityHashMap<Object, Object> instances(ActiveRun active) throws IOException {
    IdentityHashMap<Object, Object> fresh = new IdentityHashMap<>();
    Object outer = null;
    for (Object original : context.getRequiredTestInstances().getAllInstances()) {
      Object instance =
          isSharedByItsClass(original)
              ? original
              : Instances.construct(context, original.getClass(), outer);
      for (Map.Entry<Field, Object> field : requireNonNull(injected.get(original)).entrySet()) {
        Instances.carryOver(
            field.getKey(), instance, renew(field.getKey(), field.getValue(), active));
      }
      fresh.put(original, instance);
      outer = instance;
    }
    return fresh;
  }

  private boolean isSharedByItsClass(Object instance) {
    for (ExtensionContext level = context.getParent().orElse(null);
        level != null;
        level = level.getParent().orElse(null)) {
      if (level
          .getTestInstances()
          .flatMap(all -> all.findInstance(instance.getClass()))
          .isPresent()) {
        return true;
      }
    }
    return false;
  }

  private void invoke(
      ReflectiveInvocationContext<Method> call,
      IdentityHashMap<Object, Object> fresh,
      ActiveRun active)
      throws IOException {
    Parameter[] parameters = call.getExecutable().getParameters();
    Object[] arguments = call.getArguments().toArray();
    for (int i = 0; i < arguments.length; i++) {
      Class<?> type = parameters[i].getType();
      if (first.supplied(type, arguments[i])) {
        arguments[i] = active.fixture(type);
      } else if (arguments[i] != null) {
        arguments[i] = renew(parameters[i], arguments[i], active);
      }
    }
    ReflectionSupport.invokeMethod(
        call.getExecutable(), fresh.get(call.getTarget().orElseThrow()), arguments);
  }

  // A sink that finds the last run's files would fail the test.
  private static Object renew(AnnotatedElement place, Object value, ActiveRun active)
      throws IOException {
    if (!AnnotationSupport.isAnnotated(place, TempDir.class)) {
      return value;
    }
    Path folder = Files.createTempDirectory("flink-verify-rerun");
    active.closeAfterRun(() -> Folders.delete(folder));
    return value instanceof File ? folder.toFile() : folder;
  }
}
