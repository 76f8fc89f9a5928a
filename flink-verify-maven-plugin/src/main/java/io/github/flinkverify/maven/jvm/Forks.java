package io.github.flinkverify.maven.jvm;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.maven.plugin.logging.Log;

/** The test JVMs of one launch. They are lent out, and all end when this is closed. */
public final class Forks implements AutoCloseable {

  private final Launch launch;
  private final OutputLog log;
  private final List<Fork> all = new ArrayList<>();
  private final Deque<Fork> idle = new ArrayDeque<>();

  /** Starts the first JVM, and takes charge of the log. */
  public Forks(Launch launch, OutputLog log) throws IOException {
    this.launch = launch;
    this.log = log;
    giveBack(take());
  }

  public Launch launch() {
    return launch;
  }

  /** Passes all further output through another mask. */
  public void maskOutput(UnaryOperator<String> mask) {
    log.maskWith(mask);
  }

  /** A JVM that has nothing to do, or else a new one. */
  public Fork take() throws IOException {
    if (!idle.isEmpty()) {
      return idle.pop();
    }
    Fork fork = Fork.start(launch, log);
    all.add(fork);
    return fork;
  }

  /** Takes back a JVM that is fit for more tests. */
  public void giveBack(Fork fork) {
    idle.push(fork);
  }

  /** Kills a JVM that is not. */
  public void discard(Fork fork) throws IOException {
    all.remove(fork);
    fork.close();
  }

  /** Lets the idle JVMs begin to exit in good order. Closing kills any other. */
  public void quit() {
    idle.forEach(Fork::quit);
    idle.clear();
  }

  /** Kills the JVMs that have not been asked to quit. */
  public void killBusy() throws IOException {
    for (Fork fork : List.copyOf(all)) {
      if (!fork.isQuitting()) {
        discard(fork);
      }
    }
  }

  /** Writes the launch's archive if it is due, from the JVMs that have been asked to quit. */
  public void archiveClasses(Log console, Interruption interruption) {
    ClassArchive archive = launch.archive();
    if (archive == null || all.isEmpty()) {
      return;
    }
    try {
      List<String> classes = all.getFirst().loadedClasses();
      if (classes.isEmpty()) {
        archive.noteUse();
      } else {
        discardAll();
        console.info("Archiving the libraries' classes, so that later runs start sooner.");
        archive.write(launch, classes, interruption);
        if (archive.isEmpty()) {
          console.info("This JVM could not write the archive, and will start without one.");
        }
      }
    } catch (IOException e) {
      console.warn("The classes could not be archived, which only costs time: " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() throws IOException {
    try (log) {
      discardAll();
    }
  }

  private void discardAll() throws IOException {
    for (Fork fork : List.copyOf(all)) {
      discard(fork);
    }
  }
}
