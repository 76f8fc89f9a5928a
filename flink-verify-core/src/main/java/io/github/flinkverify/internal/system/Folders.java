package io.github.flinkverify.internal.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.stream.Stream;

/** Creates, copies and deletes folders, which the JDK cannot do in one call. */
public final class Folders {

  private static final int ATTEMPTS = 5;
  private static final int NAMES = 1 << 30;

  private Folders() {}

  /**
   * Creates a temporary folder that only its owner can enter, and gives its absolute path. The
   * JDK's names are 14 characters longer, and Windows limits the length of the paths inside.
   */
  public static Path createTemporary() throws IOException {
    Path parent = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    FileAttribute<?>[] ownerOnly =
        parent.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))
            }
            : new FileAttribute<?>[0];
    SecureRandom random = new SecureRandom();
    while (true) {
      String name = "flink-verify-" + Integer.toString(random.nextInt(NAMES), Character.MAX_RADIX);
      try {
        return Files.createDirectory(parent.resolve(name), ownerOnly);
      } catch (FileAlreadyExistsException e) {
        // The next name will differ.
      }
    }
  }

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
