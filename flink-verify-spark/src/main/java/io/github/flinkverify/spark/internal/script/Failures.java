package io.github.flinkverify.spark.internal.script;

import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;

/** Finds what a query really failed with, inside the exceptions that Spark wraps around it. */
final class Failures {

  private static final int SUMMARY_LINES = 6;
  private static final int DEEPEST = 50;

  private Failures() {}

  /** The job's own exception, or Spark's if the job threw none that a step can throw. */
  static RuntimeException surface(Exception failure) {
    Throwable cause = cause(failure);
    if (cause instanceof Error error) {
      throw error;
    }
    return cause instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException("The query failed: " + cause, cause);
  }

  static String summary(Exception failure) {
    Throwable cause = cause(failure);
    String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return String.join("\n", message.strip().lines().limit(SUMMARY_LINES).toList());
  }

  private static Throwable cause(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(DEEPEST)
        .filter(it -> !(it instanceof SparkThrowable) || it.getCause() == null)
        .findFirst()
        .orElse(failure);
  }
}
