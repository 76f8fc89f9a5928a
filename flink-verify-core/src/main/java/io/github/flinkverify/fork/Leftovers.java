package io.github.flinkverify.fork;

import io.github.flinkverify.engine.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Removes the files of a test JVM. Maven does so, or the JVM itself if Maven has died. */
public final class Leftovers {

  private static final int ATTEMPTS = 5;

  private Leftovers() {}

  /** Deletes a folder if it can. A failure is not worth a run's results, so none is thrown. */
  public static void delete(Path folder) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        Folders.delete(folder);
        return;
      } catch (IOException | UncheckedIOException e) {
        // Threads that are still running may have added or removed a file meanwhile.
      }
    }
  }
}
