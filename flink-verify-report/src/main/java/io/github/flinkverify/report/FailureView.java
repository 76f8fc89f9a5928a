package io.github.flinkverify.report;

import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.spi.observation.StagedFailure;
import io.github.flinkverify.spi.text.Words;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A failure that a job met, on the timeline of its input. */
record FailureView(String what, long input, long position, @Nullable Long resumedFrom) {

  static FailureView of(StagedFailure failure) {
    return new FailureView(
        failure.what(), failure.input(), failure.position(), failure.resumedFrom());
  }

  String story() {
    String met =
        "After %s of %s: %s. "
            .formatted(Words.number(position), Words.count(input, "record"), what);
    if (resumedFrom == null) {
      return met + "The job went on without a restart.";
    }
    if (resumedFrom == position) {
      return met + "The job was restored, and went on from there.";
    }
    return met
        + (resumedFrom == 0
            ? "The job went back to its start"
            : "The job went back to its checkpoint at " + Words.number(resumedFrom))
        + ", and read "
        + Words.count(position - resumedFrom, "record")
        + " again.";
  }

  String positionShare() {
    return share(position);
  }

  String resumedShare() {
    return share(requireNonNullElse(resumedFrom, position));
  }

  private String share(long records) {
    return String.format(Locale.ROOT, "%.2f%%", 100.0 * records / Math.max(1, input));
  }
}
