package io.github.flinkverify.maven.jvm;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * A note that a build could have used an archive. Writing one takes seconds, which only a machine
 * that builds again gets back.
 *
 * @param build tells this build from all others
 */
record ArchiveUse(Path file, String build) {
  /** Whether another build has left the note on this very machine. */
  boolean wasNotedEarlier() {
    try {
      String note = Files.readString(file);
      return note.startsWith(place()) && !note.equals(place() + build);
    } catch (IOException e) {
      return false;
    }
  }

  void note() throws IOException {
    Files.writeString(file, "");
    Files.writeString(file, place() + build);
  }

  // A note that came to a new machine with a cached repository is another file there.
  private String place() throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return requireNonNullElse(attributes.fileKey(), attributes.creationTime()) + " ";
  }
}
