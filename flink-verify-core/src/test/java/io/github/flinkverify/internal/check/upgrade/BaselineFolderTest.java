package io.github.flinkverify.internal.check.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaselineFolderTest {
  @Test
  void sweepingLeavesEachTestItsOneWholeBaseline(@TempDir Path root) throws IOException {
    Path tests = root.resolve("shop.CartIT");
    for (String name :
        List.of(
            "copying",
            "copying.draft",
            "between.previous",
            "between.draft",
            "ending",
            "ending.previous",
            "first.draft")) {
      Files.writeString(Files.createDirectories(tests.resolve(name)).resolve("was"), name);
    }

    BaselineFolder.sweep(root);

    assertThat(tests.toFile().list()).containsExactlyInAnyOrder("copying", "between", "ending");
    assertThat(tests.resolve("between/was")).hasContent("between.previous");
    assertThat(tests.resolve("ending/was")).hasContent("ending");
  }
}
