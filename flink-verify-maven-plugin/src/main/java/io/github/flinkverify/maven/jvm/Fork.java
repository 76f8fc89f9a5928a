package io.github.flinkverify.maven.jvm;

import io.github.flinkverify.internal.fork.ForkMain;
import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.Wire;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.SetupException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One test JVM, with a temporary folder of its own. Closing it leaves nothing of either. */
public final class Fork implements AutoCloseable {

  private static final String EVENTS = "events";
  private static final String CLASS_LIST = "classes";
  private static final long EXIT_SECONDS = 30;
  private static final long CENSUS_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Path java;
  private final Path folder;
  private final Process process;
  private final DataInputStream events;
  private final OutputLog.Pump output;
  // Remembered while the JVM lives, since its death breaks the link to them.
  private final Set<ProcessHandle> descendants = new HashSet<>();
  private long lastCensus = System.nanoTime();
  private boolean quitting;

  private Fork(Launch launch, OutputLog log, Path folder) throws IOException {
    java = launch.java();
    this.folder = folder;
    Path eventFile = Files.createFile(folder.resolve(EVENTS));
    List<String> arguments = new ArrayList<>();
    arguments.add("-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")));
    // A crash log lists the options and the environment, so it stays private.
    arguments.add("-XX:ErrorFile=" + folder.resolve("crash.log"));
    if (launch.archive() != null) {
      arguments.addAll(launch.archive().options(folder.resolve(CLASS_LIST)));
    }
    arguments.addAll(launch.options());
    arguments.addAll(List.of(ForkMain.class.getName(), eventFile.toString()));
    process = JavaCommand.of(launch, launch.classpath(), arguments, folder).start();
    output = log.pump(process.getInputStream());
    events = new DataInputStream(new BufferedInputStream(new FileInputStream(eventFile.toFile())));
    send(launch.start());
  }

  /** Starts the JVM, which starts its engines without waiting to be asked. */
  public static Fork start(Launch launch, OutputLog log) throws IOException {
    Path folder = Folders.createTemporary();
    try {
      return new Fork(launch, log, folder);
    } catch (IOException e) {
      Folders.tryToDelete(folder);
      throw new IOException("The test JVM cannot be started: " + e.getMessage(), e);
    }
  }

  /** Sends a request. If the JVM has died, {@link #hasEnded} is the one to tell. */
  public void send(ForkMessage request) {
    try {
      Wire.write(request, process.getOutputStream());
    } catch (IOException e) {
      kill();
    }
  }

  /** The next event, or null if there is none yet. */
  public @Nullable ForkMessage poll() throws IOException {
    if (System.nanoTime() - lastCensus > CENSUS_NANOS) {
      census();
    }
    return Wire.ready(events) ? Wire.read(events) : null;
  }

  /** Whether the JVM is gone, and all its events have been read. */
  public boolean hasEnded() throws IOException {
    return !process.isAlive() && !Wire.ready(events);
  }

  /**
   * How a JVM that has ended did so.
   *
   * @throws SetupException if its version of Java is too old
   */
  public Death death() throws IOException, InterruptedException {
    Death death = new Death(process.waitFor(), output.finish());
    Optional<String> refusal =
        death.status() == 1 && Files.size(folder.resolve(EVENTS)) == 0
            ? JavaVersion.refusal(java)
            : Optional.empty();
    if (refusal.isPresent()) {
      throw new SetupException(refusal.get());
    }
    return death;
  }

  /** Asks the JVM to run its shutdown hooks and exit, which {@link #close} then waits for. */
  public void quit() {
    census();
    quitting = true;
    send(new ForkMessage.Quit());
  }

  boolean isQuitting() {
    return quitting;
  }

  /** The classes that a JVM loaded before it quit, or nothing if it kept no list. */
  List<String> loadedClasses() throws IOException, InterruptedException {
    Path list = folder.resolve(CLASS_LIST);
    return Files.exists(list) && exits()
        ? Files.readAllLines(list, StandardCharsets.ISO_8859_1)
        : List.of();
  }

  @Override
  public void close() throws IOException {
    try {
      exits();
      kill();
      output.finish();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      kill();
    } finally {
      events.close();
      Folders.tryToDelete(folder);
    }
  }

  private boolean exits() throws InterruptedException {
    quitting = quitting && process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS);
    return quitting;
  }

  private void kill() {
    census();
    // Through its handle, which leaves the last of its output to be read.
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  private void census() {
    lastCensus = System.nanoTime();
    descendants.removeIf(descendant -> !descendant.isAlive());
    if (process.isAlive()) {
      process.descendants().forEach(descendants::add);
    }
  }
}
