package io.github.flinkverify.internal.verdict;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.spi.Finding;
import java.util.List;

/**
 * Fails a test with its findings. Its stack trace is empty, since no line of the test is at fault.
 */
public final class FindingsError extends AssertionError {

  private static final long serialVersionUID = 1L;

  /** Describes the findings of a test such as {@code RevenueIT.sumsPerRegion}. */
  public FindingsError(String test, List<Finding> findings) {
    super(findings.stream().map(finding -> finding.describe(test)).collect(joining("\n\n")));
    setStackTrace(new StackTraceElement[0]);
  }
}
