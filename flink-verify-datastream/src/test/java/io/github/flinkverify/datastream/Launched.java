package io.github.flinkverify.datastream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Finding;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * What came of one pipeline test that another test has run in this JVM. Keep such tests in a static
 * nested class, which Surefire does not run.
 */
public record Launched(Verdict verdict, Throwable failure) {

  public static Launched quick(Class<?> fixture, String method) {
    return with(Map.of("depth", "quick"), fixture, method);
  }

  public static Launched standard(Class<?> fixture, String method) {
    return with(Map.of("depth", "standard"), fixture, method);
  }

  /** Runs a test under settings, which are named without their prefix. */
  public static Launched with(Map<String, String> settings, Class<?> fixture, String method) {
    Method test =
        ReflectionSupport.findMethods(
                fixture, it -> it.getName().equals(method), HierarchyTraversalMode.TOP_DOWN)
            .get(0);
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectMethod(fixture, test));
    // JUnit cannot list its parameters, so options under a prefix are found only among these.
    settings.forEach((name, value) -> System.setProperty("flink-verify." + name, value));
    Ending ending = new Ending();
    try (AutoCloseable subscription = Verdicts.listen(ending)) {
      LauncherFactory.create().execute(request.build(), ending);
    } catch (Exception e) {
      throw new AssertionError(e);
    } finally {
      settings.keySet().forEach(name -> System.clearProperty("flink-verify." + name));
    }
    return new Launched(ending.verdict, ending.failure);
  }

  /** Asserts that the test passed. It may have warnings. */
  public Launched passed() {
    assertThatCode(
            () -> {
              if (failure != null) {
                throw failure;
              }
            })
        .doesNotThrowAnyException();
    return this;
  }

  /** The errors and warnings of one check. */
  public List<Finding> findings(Check check) {
    assertThat(verdict).as("the verdict of a test that ended with %s", failure).isNotNull();
    return verdict.findings().stream().filter(it -> it.check().equals(check.id())).toList();
  }

  /** Asserts that the test failed with errors of only this check, and returns the first. */
  public Finding error(Check check) {
    assertThat(findings(check)).as("%s, after %s", verdict.conditions(), failure).isNotEmpty();
    assertThat(verdict.errors()).extracting(Finding::check).containsOnly(check.id());
    assertThat(failure).isNotNull();
    return verdict.errors().get(0);
  }

  /** Asserts that the test passed with one warning of this check, and returns it. */
  public Finding warning(Check check) {
    assertThat(passed().findings(check)).as("%s", verdict.conditions()).hasSize(1);
    return findings(check).get(0);
  }

  /** Asserts that the test passed, and that the check passed and found nothing. */
  public Launched clean(Check check) {
    assertThat(passed().findings(check)).isEmpty();
    assertThat(outcomes(check))
        .as("%s", outcomes(check))
        .extracting(Outcome::status)
        .contains(Outcome.Status.PASSED);
    return this;
  }

  /** What came of a check and of its parts. */
  public List<Outcome> outcomes(Check check) {
    return verdict.conditions().stream().filter(it -> check.id().equals(it.check())).toList();
  }

  private static final class Ending implements Verdicts.Listener, TestExecutionListener {
    private Verdict verdict;
    private Throwable failure;

    @Override
    public void concluded(String uniqueId, Verdict concluded) {
      verdict = concluded;
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      failure = result.getThrowable().orElse(failure);
    }
  }
}
