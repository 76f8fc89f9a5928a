package io.github.flinkverify.internal.verdict;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.stream.Stream;

/** A test that ran past its time limit. The stack trace is where its thread stood. */
public final class TimeLimitExceeded extends AssertionError {

  private static final long serialVersionUID = 1L;
  private static final int FRAMES = 25;

  /** Describes the test, given where its jobs stand. */
  public TimeLimitExceeded(Duration limit, Thread test, String jobs) {
    super(
        "The test did not end within its time limit of "
            + limit.toSeconds()
            + " s (flink-verify.timeoutSeconds).\n"
            + jobs.stripTrailing()
            + "\nThread dump:\n"
            + threads());
    setStackTrace(test.getStackTrace());
  }

  // A cluster has dozens of pool threads that wait for work, and they tell nothing.
  private static String threads() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> !thread.getKey().equals(Thread.currentThread()))
        .filter(thread -> Stream.of(thread.getValue()).anyMatch(TimeLimitExceeded::isOutsideTheJdk))
        .sorted(comparing(thread -> thread.getKey().getName()))
        .map(thread -> describe(thread.getKey(), thread.getValue()))
        .collect(joining("\n"));
  }

  private static boolean isOutsideTheJdk(StackTraceElement frame) {
    String name = frame.getClassName();
    return frame.getModuleName() == null && !name.contains(".netty") && !name.contains(".pekko.");
  }

  private static String describe(Thread thread, StackTraceElement[] frames) {
    return Stream.of(frames)
        .limit(FRAMES)
        .map(frame -> "\n    at " + frame)
        .collect(joining("", "  \"" + thread.getName() + "\" " + thread.getState(), ""));
  }
}
