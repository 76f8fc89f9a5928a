package io.github.flinkverify.internal.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Copies and deletes folders, which the JDK cannot do in one call. */
public final class Folders {

  private static final int ATTEMPTS = 5;

  private Folders() {}

  /** Copies a folder and all in it into another, which has none of those files yet. */
  public static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, to.resolve(from.relativize(file).toString()));
      }
    }
  }

  /** Deletes a folder and all in it, if it exists. Links are removed, not followed. */
  public static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  /** Deletes a temporary folder if it can. A failure is not worth a result, so none is thrown. */
  public static void tryToDelete(Path folder) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        delete(folder);
        return;
      } catch (IOException | UncheckedIOException e) {
        // Threads that are still running may have added or removed a file meanwhile.
      }
    }
  }
}
