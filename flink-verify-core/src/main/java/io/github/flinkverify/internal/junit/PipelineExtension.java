package io.github.flinkverify.internal.junit;

import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.runner.Engines;
import io.github.flinkverify.internal.runner.OpenRuns;
import io.github.flinkverify.spi.SetupException;
import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Ties a run of a pipeline test to the steps of Jupiter's life cycle, and supplies its fixtures.
 */
public final class PipelineExtension
    implements BeforeEachCallback, AfterEachCallback, InvocationInterceptor, ParameterResolver {

  // This comes after the class's other extensions, which may have put their own cluster in place.
  @Override
  public void beforeEach(ExtensionContext context) {
    ActiveRun run = runOf(context);
    run.open();
    run.closeAfterRun(Engines.intercept(run.request()::settings));
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return OpenRuns.of(context.getUniqueId()).isPresent()
        && Engines.fixture(parameter.getParameter().getType()).isPresent();
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return runOf(context).fixture(parameter.getParameter().getType());
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    runOf(context).test(invocation::proceed);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    interceptTestMethod(invocation, method, context);
  }

  // This comes after @AfterEach, and before the class's other extensions release what a job uses.
  @Override
  public void afterEach(ExtensionContext context) {
    OpenRuns.of(context.getUniqueId()).ifPresent(ActiveRun::end);
  }

  private static ActiveRun runOf(ExtensionContext context) {
    return OpenRuns.of(context.getUniqueId())
        .orElseThrow(() ->
            new SetupException(
                "A pipeline test needs a JUnit launcher that loads the PostDiscoveryFilter services on the"
                    + " test classpath, as those of Maven, Gradle and IDEs do."));
  }
}
