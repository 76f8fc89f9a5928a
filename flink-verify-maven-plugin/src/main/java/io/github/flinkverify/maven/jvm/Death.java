package io.github.flinkverify.maven.jvm;

import java.util.List;

/** How a test JVM ended when it had not been asked to. */
public record Death(int status, String lastOutput) {

  private static final int LINES_SHOWN = 20;
  static final int SIGNALLED = 128;
  private static final int KILLED = SIGNALLED + 9;

  /** The cause, as far as the exit status and the last output tell it. */
  public String describe() {
    if (lastOutput.contains("Terminating due to java.lang.OutOfMemoryError")) {
      return "The test JVM ran out of memory. If the test needs more, raise -Xmx in argLine."
          + lastLines(1);
    }
    if (status == KILLED) {
      return "The test JVM was killed (exit status 137), by a person or by a system short of memory.";
    }
    return "The test JVM died with exit status " + status + "." + lastLines(LINES_SHOWN);
  }

  private String lastLines(int most) {
    List<String> lines = lastOutput.lines().filter(line -> !line.isBlank()).toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - most), lines.size());
    return last.isEmpty() ? "" : " It last printed:\n" + String.join("\n", last);
  }
}
