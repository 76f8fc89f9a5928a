package io.github.flinkverify.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A Maven that a script starts itself, to act on it while it runs. */
public final class Maven implements AutoCloseable {

  private static final long PATIENCE_SECONDS = 180;
  private static final long WHOLE_BUILD_SECONDS = 600;

  private final Path folder;
  private final Process process;
  private int seen;

  private Maven(Path folder, Process process) {
    this.folder = folder;
    this.process = process;
  }

  /** Starts a build whose output goes to script.log in the project's folder. */
  public static Maven start(File localRepository, File basedir, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("maven.home"), "bin", "mvn").toString());
    command.addAll(List.of("-B", "-Dmaven.repo.local=" + localRepository));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(basedir);
    builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=.");
    builder.redirectErrorStream(true).redirectOutput(new File(basedir, "script.log"));
    return new Maven(basedir.toPath(), builder.start());
  }

  /** Runs a build to its end. */
  public static Build run(File localRepository, File basedir, String... arguments)
      throws Exception {
    try (Maven maven = start(localRepository, basedir, arguments)) {
      return maven.end(WHOLE_BUILD_SECONDS);
    }
  }

  /** Waits for a text in the log, and gives the log from the last such wait up to it. */
  public Build awaitLog(String text) throws Exception {
    await(text, () -> read("script.log").indexOf(text, seen) >= 0);
    String log = read("script.log");
    int from = seen;
    seen = log.indexOf(text, from) + text.length();
    return new Build(folder, log.substring(from, seen));
  }

  /** Waits until a file of the project holds a text. */
  public void awaitText(String file, String text) throws Exception {
    await(text, () -> Files.exists(folder.resolve(file)) && read(file).contains(text));
  }

  /** How many live objects a JVM has of the classes with this name. There must be some. */
  public static long instances(long pid, String className) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram = new ProcessBuilder(jcmd, Long.toString(pid), "GC.class_histogram").start();
    try (BufferedReader rows = histogram.inputReader()) {
      return rows.lines()
          .map(row -> row.strip().split(" +"))
          .filter(cells -> cells.length > 3 && cells[3].equals(className))
          .mapToLong(cells -> Long.parseLong(cells[1]))
          .reduce(Long::sum)
          .orElseThrow();
    }
  }

  public long pid() {
    return process.pid();
  }

  public List<Long> children() {
    return process.children().map(ProcessHandle::pid).toList();
  }

  /** Stops Maven as a CI server does when a job is cancelled. */
  public Build interrupt() throws Exception {
    process.destroy();
    return stopped();
  }

  public Build kill() throws Exception {
    process.destroyForcibly();
    return stopped();
  }

  /** Waits for the build to end. */
  public Build end() throws Exception {
    return end(PATIENCE_SECONDS);
  }

  private Build end(long seconds) throws Exception {
    assertThat(process.waitFor(seconds, TimeUnit.SECONDS)).isTrue();
    return new Build(folder, read("script.log"));
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  private Build stopped() throws Exception {
    Build build = end();
    assertThat(process.exitValue()).isNotZero();
    return build;
  }

  private void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (!condition.call()) {
      boolean over = process.waitFor(50, TimeUnit.MILLISECONDS) || System.nanoTime() > deadline;
      if (over && !condition.call()) {
        throw new AssertionError("Never saw \"" + what + "\":\n" + read("script.log"));
      }
    }
  }

  private String read(String file) throws IOException {
    return new String(Files.readAllBytes(folder.resolve(file)), UTF_8);
  }
}
