package io.github.flinkverify.internal.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FoldersTest {
  @Test
  void whatALinkPointsToIsNotDeleted(@TempDir Path root) throws IOException {
    Path kept = Files.createFile(Files.createDirectory(root.resolve("mine")).resolve("data"));
    Path folder = Files.createDirectories(root.resolve("fork/tmp"));
    Files.createSymbolicLink(folder.resolve("link"), root.resolve("mine"));
    Folders.tryToDelete(root.resolve("fork"));
    assertThat(root.resolve("fork")).doesNotExist();
    assertThat(kept).exists();
  }

  @Test
  void aTemporaryFolderIsNewPrivateAndShortInName() throws IOException {
    Path first = Folders.createTemporary();
    Path second = Folders.createTemporary();
    try {
      assertThat(first).isAbsolute().isEmptyDirectory().isNotEqualTo(second);
      assertThat(first.getFileName().toString()).matches("flink-verify-\\w{1,6}");
      if (!OS.WINDOWS.isCurrentOs()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(first)))
            .isEqualTo("rwx------");
      }
    } finally {
      Folders.delete(first);
      Folders.delete(second);
    }
  }
}
