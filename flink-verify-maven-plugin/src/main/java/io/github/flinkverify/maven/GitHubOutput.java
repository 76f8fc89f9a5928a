package io.github.flinkverify.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkverify.report.CommandSyntax;
import io.github.flinkverify.report.Reports;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;

/** Gets annotations to GitHub's runner, although Maven 4 and mvnd prefix what a plugin prints. */
final class GitHubOutput {
  // It is never closed, which would close the process's own output.
  private static final PrintStream PROCESS =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);

  private GitHubOutput() {}

  static void publish(Reports reports) throws IOException {
    if (System.getProperty("mvnd.home") != null) {
      // A daemon's own output goes to its log. Only System.out reaches the client, with a prefix.
      reports.publishToGitHub(System.getenv(), System.out, CommandSyntax.INLINE);
    } else {
      System.out.flush();
      reports.publishToGitHub(System.getenv(), PROCESS, CommandSyntax.LINE);
    }
  }
}
