package io.github.flinkverify.internal.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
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
}
