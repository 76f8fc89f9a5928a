package io.github.flinkverify.spi.observation;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** An exception of the job's own code, with the first frames of its stack trace. */
public record Thrown(String exception, List<String> frames) {
  /** As lines of a finding. */
  public String describe() {
    return frames.stream().map(frame -> "\n    at " + frame).collect(joining("", exception, ""));
  }
}
