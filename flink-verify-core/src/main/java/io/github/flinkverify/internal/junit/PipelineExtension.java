package io.github.flinkverify.internal.junit;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Allow;
import io.github.flinkverify.BoundedKeys;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.runner.Engines;
import io.github.flinkverify.internal.runner.Verifier;
import io.github.flinkverify.internal.verdict.FindingsError;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Engine;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.TestCase;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** Runs a pipeline test under observation, and then under the conditions of its depth. */
public class PipelineExtension
    implements ExecutionCondition,
        BeforeEachCallback,
        AfterEachCallback,
        InvocationInterceptor,
        ParameterResolver {

  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(PipelineExtension.class);

  /** What the callbacks of one test share. */
  private record Session(TestCase test, Settings settings, ActiveRun first, JupiterRerun rerun) {}

  // @PipelineTest carries @Test, so Jupiter finds a parameterized one twice.
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    boolean twin =
        AnnotationSupport.isAnnotated(context.getTestMethod(), TestTemplate.class)
            && !context.getUniqueId().contains("[test-template:");
    return twin
        ? ConditionEvaluationResult.disabled("It runs once for each of its invocations instead.")
        : ConditionEvaluationResult.enabled(null);
  }

  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Constructor<T>> constructor,
      ExtensionContext context)
      throws Throwable {
    List<AutoCloseable> expecting = new ArrayList<>();
    try {
      for (Engine engine : Engines.all()) {
        expecting.add(engine.expectRun(() -> Settings.load(context::getConfigurationParameter)));
      }
      return invocation.proceed();
    } finally {
      for (AutoCloseable engine : expecting) {
        engine.close();
      }
    }
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    Settings settings = Settings.load(context::getConfigurationParameter);
    TestCase test = testCase(context);
    ActiveRun first =
        new ActiveRun(test.firstRun(settings), test.timeout(settings), stuck(context));
    context
        .getStore(NAMESPACE)
        .put(Session.class, new Session(test, settings, first, new JupiterRerun(context, first)));
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return session(context) != null
        && Engines.fixture(parameter.getParameter().getType()).isPresent();
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return requireNonNull(session(context)).first().fixture(parameter.getParameter().getType());
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    requireNonNull(session(context)).rerun().setUpWith(method);
    invocation.proceed();
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    Session session = requireNonNull(session(context));
    session.rerun().testWith(method);
    session.first().test(invocation::proceed);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    interceptTestMethod(invocation, method, context);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    requireNonNull(session(context)).rerun().tearDownWith(method);
    invocation.proceed();
  }

  // This comes after @AfterEach, and before the class's other extensions release what they hold.
  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    Session session = context.getStore(NAMESPACE).remove(Session.class, Session.class);
    if (session == null) {
      return;
    }
    Throwable failure = context.getExecutionException().orElse(null);
    FinishedRun observed = session.first().finish(failure);
    if (failure instanceof TestAbortedException) {
      return;
    }
    if (observed.failure() == null && observed.observation().jobs().isEmpty()) {
      ranNoJob(context);
      return;
    }
    Verdict verdict =
        Verifier.conclude(
                session.test(),
                session.settings(),
                observed,
                (request, limit) -> {
                  ActiveRun active = new ActiveRun(request, limit, stuck(context));
                  try {
                    session.rerun().run(active);
                  } catch (Throwable thrown) {
                    return active.finish(thrown);
                  }
                  return active.finish(null);
                },
                finding -> false)
            .verdict();
    if (!Verdicts.publish(context.getUniqueId(), verdict)) {
      warn(session.test(), verdict);
    }
    if (!verdict.errors().isEmpty()) {
      throw new FindingsError(session.test().title(), verdict.errors());
    }
    if (failure == null && observed.failure() != null) {
      throw new AssertionError(observed.failure().getMessage(), observed.failure());
    }
  }

  /** Called for a test that passed without starting a job. */
  protected void ranNoJob(ExtensionContext context) {
    throw new SetupException(
        "The test ran no job on the shared cluster, so nothing was checked. Take the environment from"
            + " getExecutionEnvironment(), not from createLocalEnvironment() or a cluster of the test's"
            + " own, do so in the test, a field or @BeforeEach, and execute the job. A test that needs no job is a plain @Test.");
  }

  private static @Nullable Session session(ExtensionContext context) {
    return context.getStore(NAMESPACE).get(Session.class, Session.class);
  }

  private static Consumer<Throwable> stuck(ExtensionContext context) {
    return timeout -> Verdicts.publishStuck(context.getUniqueId(), timeout);
  }

  private static TestCase testCase(ExtensionContext context) {
    Method method = context.getRequiredTestMethod();
    Optional<PipelineTest> declared = AnnotationSupport.findAnnotation(method, PipelineTest.class);
    Set<String> boundedKeys = new HashSet<>();
    for (ExtensionContext level = context; level != null; level = level.getParent().orElse(null)) {
      AnnotationSupport.findAnnotation(level.getElement(), BoundedKeys.class)
          .ifPresent(keys -> boundedKeys.addAll(List.of(keys.value())));
    }
    return new TestCase(
        context.getRequiredTestClass(),
        method.getName(),
        TestCase.invocationIn(context.getUniqueId()),
        declared.map(PipelineTest::parallelism).orElse(0),
        declared.map(PipelineTest::timeoutSeconds).orElse(0),
        declared.map(PipelineTest::exactlyOnce).orElse(false),
        AnnotationSupport.findRepeatableAnnotations(method, Allow.class),
        boundedKeys);
  }

  // An IDE or Surefire has no other place for what does not fail a test.
  private static void warn(TestCase test, Verdict verdict) {
    verdict.findings().stream()
        .filter(finding -> finding.severity() == Severity.WARNING)
        .forEach(finding -> System.err.println("warning: " + finding.describe(test.title())));
    verdict.notices().forEach(notice -> System.err.println(test.title() + ": " + notice));
    verdict.conditions().stream()
        .filter(outcome -> outcome.status() == Outcome.Status.NOT_RUN)
        .map(
            outcome ->
                outcome.check()
                    + (outcome.part() == null ? "" : " " + outcome.part())
                    + " ("
                    + outcome.reason()
                    + ")")
        .reduce((all, next) -> all + "; " + next)
        .ifPresent(list -> System.err.println(test.title() + ": not run: " + list));
  }
}
