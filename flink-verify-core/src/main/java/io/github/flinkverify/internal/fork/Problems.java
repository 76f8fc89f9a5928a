package io.github.flinkverify.internal.fork;

import io.github.flinkverify.internal.verdict.FindingsError;
import io.github.flinkverify.internal.verdict.TestResult.Problem;
import io.github.flinkverify.spi.text.Words;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;

/** Turns exceptions into text, since Maven cannot load their classes. */
final class Problems {

  private Problems() {}

  /** Describes an exception, without the findings that it carries if a verdict tells those. */
  static Problem of(Throwable thrown, boolean hasVerdict) {
    String type = thrown.getClass().getName();
    try {
      StringWriter written = new StringWriter();
      thrown.printStackTrace(new PrintWriter(written));
      String trace = written.toString();
      for (Throwable suppressed : thrown.getSuppressed()) {
        if (hasVerdict && suppressed instanceof FindingsError) {
          trace = trace.replace("\tSuppressed: " + suppressed + System.lineSeparator(), "");
        }
      }
      return new Problem(
          type,
          Words.withinReason(Objects.toString(thrown.getMessage(), "")),
          Words.withinReason(trace));
    } catch (RuntimeException e) {
      return new Problem(type, "Its message cannot be read: " + e, type);
    }
  }
}
