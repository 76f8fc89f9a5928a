package io.github.flinkverify.maven.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaCommandTest {
  @Test
  void aVeryLongClasspathAndAwkwardOptionsReachTheJvmAsTheyAre(@TempDir Path folder)
      throws Exception {
    List<Path> classpath =
        IntStream.range(0, 5_000)
            .mapToObj(n -> folder.resolve("a #library of some length " + n + ".jar"))
            .toList();
    String awkward = "C:\\new \"folder\" #1 'x' @y";
    Launch launch =
        new Launch(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            List.of(),
            classpath,
            Map.of(),
            folder,
            new ForkMessage.Start(Map.of(), "WARN", "", List.of()),
            null);

    Process java =
        JavaCommand.of(
                launch,
                classpath,
                List.of("-Dawkward=" + awkward, "-XshowSettings:properties", "-version"),
                folder)
            .start();

    List<String> lines = java.inputReader().lines().map(String::strip).toList();
    assertThat(java.waitFor()).isZero();
    assertThat(lines).contains("awkward = " + awkward, classpath.get(4_999).toString());
  }
}
