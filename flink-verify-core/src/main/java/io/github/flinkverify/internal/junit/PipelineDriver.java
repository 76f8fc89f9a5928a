package io.github.flinkverify.internal.junit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.Allow;
import io.github.flinkverify.BoundedKeys;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.internal.accepted.AcceptedFindings;
import io.github.flinkverify.internal.runner.Conclusion;
import io.github.flinkverify.internal.runner.Engines;
import io.github.flinkverify.internal.runner.TestRuns;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.TestCase;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;

/** Runs a pipeline test under observation, and then as often as its checks ask. */
final class PipelineDriver implements TestDriver {
  private static final Set<Object> WARNED = ConcurrentHashMap.newKeySet();

  @Override
  public boolean takes(TestDescriptor test) {
    // A parameterized class keeps its methods to itself until it is invoked.
    return PipelineTestFilter.isPipelineTest(test.getTags(), test.getSource())
        || (test.mayRegisterTests() && test.getSource().orElse(null) instanceof ClassSource);
  }

  @Override
  public AutoCloseable aroundSetUp(ExtensionContext context) {
    return Engines.intercept(() -> Settings.load(context::getConfigurationParameter));
  }

  @Override
  @SuppressWarnings("try") // The scope is only there to be closed.
  public void run(JupiterTest jupiter) throws Throwable {
    ExtensionContext context = jupiter.context();
    String id = jupiter.uniqueId();
    try (AutoCloseable scope = aroundSetUp(context);
        TestRuns runs = new TestRuns(jupiter, timeout -> Verdicts.publishStuck(id, timeout))) {
      TestCase test = testCase(jupiter);
      Settings settings = Settings.load(context::getConfigurationParameter);
      AcceptedFindings accepted = AcceptedFindings.load(System.getProperties());
      FinishedRun observed = runs.run(test.firstRun(settings), test.timeout(settings));
      if (TestRuns.isAborted(observed.failure())) {
        throw requireNonNull(observed.failure());
      }
      List<String> notices = List.of();
      if (test.parallelism() == 0 && settings.parallelism() > 1 && wasRefused(observed)) {
        Settings serial = withParallelismOne(settings, context);
        FinishedRun own = runs.run(test.firstRun(serial), test.timeout(serial));
        if (!own.observation().jobs().isEmpty()) {
          notices =
              List.of(
                  "It keeps a parallelism of 1, since it cannot start at "
                      + settings.parallelism()
                      + ": "
                      + observed.summary());
          settings = serial;
          observed = own;
        }
      }
      if (observed.passed() && observed.observation().isEmpty()) {
        throw new SetupException(
            "The test ran no job on the shared cluster, so nothing was checked. Take the environment from"
                + " getExecutionEnvironment(), not from createLocalEnvironment() or a cluster of the test's"
                + " own, and execute the job in the test or in @BeforeEach. A test that needs no job is a plain @Test.");
      }
      Conclusion conclusion = accepted.conclude(test, settings, observed, runs);
      Verdict verdict = conclusion.verdict().withNotices(notices);
      if (!Verdicts.publish(id, verdict)) {
        warn(test, verdict);
      }
      TestRuns.raise(test, observed, conclusion);
    }
  }

  /**
   * Whether a run failed before a job could start. An engine has many rules on parallelism, and
   * applies some as the job is built, so only another run tells if ours was the cause.
   */
  private static boolean wasRefused(FinishedRun run) {
    return !run.passed()
        && ((run.observation().jobs().isEmpty() && run.ending() != FinishedRun.Ending.TIMED_OUT)
            || run.observation().omissions().stream()
                .anyMatch(it -> it.check().equals(Check.PARALLELISM.id())));
  }

  // The slots would follow the parallelism, and the cluster would have to start again.
  private static Settings withParallelismOne(Settings settings, ExtensionContext context) {
    Map<String, String> changed =
        Map.of(
            Settings.PREFIX + "parallelism",
            "1",
            Settings.PREFIX + "slots",
            String.valueOf(settings.slots()));
    return Settings.load(name ->
        Optional.ofNullable(changed.get(name)).or(() -> context.getConfigurationParameter(name)));
  }

  private static TestCase testCase(JupiterTest test) {
    Method method = test.context().getRequiredTestMethod();
    PipelineTest declared =
        AnnotationSupport.findAnnotation(method, PipelineTest.class).orElseThrow();
    return new TestCase(
        test.testClass(),
        method.getName(),
        TestCase.invocationIn(test.uniqueId()),
        declared.parallelism(),
        declared.timeoutSeconds(),
        declared.exactlyOnce(),
        AnnotationSupport.findRepeatableAnnotations(method, Allow.class),
        test.contexts()
            .flatMap(level ->
                AnnotationSupport.findAnnotation(level.getElement(), BoundedKeys.class).stream())
            .flatMap(keys -> Stream.of(keys.value()))
            .collect(toSet()));
  }

  // An IDE or Surefire has no other place for what does not fail a test.
  private static void warn(TestCase test, Verdict verdict) {
    verdict.findings().stream()
        .filter(finding -> finding.severity() == Severity.WARNING)
        .filter(finding -> WARNED.add(finding.identity()))
        .forEach(finding -> System.err.println("warning: " + finding.describe(test.title())));
    verdict.notices().forEach(notice -> System.err.println(test.title() + ": " + notice));
    verdict.conditions().stream()
        .filter(outcome -> outcome.status() == Outcome.Status.NOT_RUN)
        .map(outcome ->
            outcome.check()
                + (outcome.part() == null ? "" : " " + outcome.part())
                + " ("
                + outcome.reason()
                + ")")
        .reduce((all, next) -> all + "; " + next)
        .ifPresent(list -> System.err.println(test.title() + ": not run: " + list));
  }
}
