package io.github.flinkverify.internal.verdict;

import org.jspecify.annotations.Nullable;

/**
 * How one test ended, as the fork tells Maven.
 *
 * @param methodName without parentheses
 * @param invocation what tells apart the runs of a parameterized or repeated test, such as {@code
 *     [2] EU}, or null
 * @param problem why it failed or was skipped. It is null if findings alone failed it.
 * @param verdict null if the checks never saw it
 */
public record TestResult(
    String className,
    String methodName,
    @Nullable String invocation,
    Status status,
    long millis,
    @Nullable Problem problem,
    @Nullable Verdict verdict) {

  /**
   * As in Surefire: a failure is an assertion or a finding, and an error is any other exception.
   */
  public enum Status {
    PASSED,
    FAILED,
    ERROR,
    SKIPPED
  }

  /** A test's name within its class, such as {@code sumsPerRegion [2] EU}. */
  public static String caseName(String methodName, @Nullable String invocation) {
    return invocation == null ? methodName : methodName + " " + invocation;
  }

  /** A test's name in the console and the reports, such as {@code RevenueIT.sumsPerRegion}. */
  public static String title(String className, String methodName, @Nullable String invocation) {
    return className.substring(className.lastIndexOf('.') + 1)
        + (methodName.isEmpty() ? "" : ".")
        + caseName(methodName, invocation);
  }

  /** An exception as text. For a skipped test, only the message is filled in. */
  public record Problem(String type, String message, String trace) {}
}
