package io.github.flinkverify.fork;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Removes the files of a test JVM. Maven does so, or the JVM itself if Maven has died. */
public final class Leftovers {

  private Leftovers() {}

  /**
   * Deletes as much of a folder as it can, and follows no links. Threads that are still running may
   * add and remove files meanwhile, which would end a {@code Files.walk}.
   *
   * @return whether the folder is gone
   */
  public static boolean delete(Path path) {
    File file = path.toFile();
    File[] children = Files.isSymbolicLink(path) ? null : file.listFiles();
    if (children != null) {
      for (File child : children) {
        delete(child.toPath());
      }
    }
    return file.delete() || !file.exists();
  }
}
