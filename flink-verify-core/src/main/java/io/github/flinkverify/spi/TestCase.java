package io.github.flinkverify.spi;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Allow;
import io.github.flinkverify.spi.text.Labels;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A test, and what it declares.
 *
 * @param invocation what tells apart the runs of a parameterized test, or empty
 * @param parallelism 0 unless the test asks for one
 * @param timeoutSeconds 0 unless the test asks for a limit
 */
public record TestCase(
    Class<?> testClass,
    String methodName,
    String invocation,
    int parallelism,
    int timeoutSeconds,
    boolean exactlyOnce,
    List<Allow> allowances,
    Set<String> boundedKeys) {

  private static final Pattern INVOCATION = Pattern.compile(":#(\\d+)]");

  /** Refuses declarations that make no sense. */
  public TestCase {
    if (parallelism < 0 || timeoutSeconds < 0) {
      throw new SetupException(
          "@PipelineTest's parallelism and timeoutSeconds cannot be negative.");
    }
    for (Allow allowance : allowances) {
      if (allowance.reason().isBlank() || allowance.upTo() < 1) {
        throw new SetupException(
            "@Allow needs a reason that is not blank, and an upTo of 1 or more.");
      }
      if (allowance.check().length + (allowance.customCheck().isEmpty() ? 0 : 1) != 1) {
        throw new SetupException("@Allow needs exactly one check or customCheck.");
      }
    }
  }

  /** The numbers that Jupiter has given to an invocation, from its unique id. */
  public static String invocationIn(String uniqueId) {
    return INVOCATION
        .matcher(uniqueId)
        .results()
        .map(match -> match.group(1))
        .collect(joining("."));
  }

  /** The name in findings, such as {@code RevenueIT.sumsPerRegion}. */
  public String title() {
    return testClass.getSimpleName() + "." + methodName + suffix();
  }

  /** A name that no other test of the project has. */
  public String id() {
    return testClass.getName() + "#" + methodName + suffix();
  }

  /** The request for this test's first run. */
  public RunRequest firstRun(Settings settings) {
    boolean chosen = parallelism > 0;
    return new RunRequest(
        settings,
        id(),
        chosen ? parallelism : settings.parallelism(),
        chosen,
        exactlyOnce,
        Condition.PLAIN,
        null);
  }

  /** The time that the first run may take. */
  public Duration timeout(Settings settings) {
    return timeoutSeconds > 0 ? Duration.ofSeconds(timeoutSeconds) : settings.timeout();
  }

  /**
   * The time that a rerun may take. One that hangs proves nothing, so it is not worth the whole
   * limit.
   */
  public Duration rerunTimeout(Settings settings, Duration firstTook) {
    Duration ample = firstTook.multipliedBy(10).plusSeconds(20);
    return ample.compareTo(timeout(settings)) < 0 ? ample : timeout(settings);
  }

  private String suffix() {
    return invocation.isEmpty() ? "" : "[" + invocation + "]";
  }

  /** Whether the test says that the keys of the operator with a label are limited. */
  public boolean hasBoundedKeys(String label) {
    return boundedKeys.stream().anyMatch(written -> Labels.means(written, label));
  }
}
