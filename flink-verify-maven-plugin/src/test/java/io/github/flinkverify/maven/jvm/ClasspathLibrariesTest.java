package io.github.flinkverify.maven.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClasspathLibrariesTest {
  @TempDir Path root;

  @Test
  void aChangedJarHasAnotherArchiveAndAChangedProjectHasTheSame() throws IOException {
    Path jar = jar("repository/lib/1/lib-1.jar", "lib/A.class");
    Path sibling = jar("repository/mine/1-SNAPSHOT/mine-1-SNAPSHOT.jar", "mine/A.class");
    Launch first = archived(sibling, jar);
    assertThat(first.classpath()).containsExactly(jar, sibling);

    jar("repository/mine/1-SNAPSHOT/mine-1-SNAPSHOT.jar", "mine/Another.class");
    assertThat(archived(sibling, jar).archive()).isNotNull().isEqualTo(first.archive());

    jar("repository/lib/1/lib-1.jar", "lib/Another.class");
    assertThat(archived(sibling, jar).archive()).isNotNull().isNotEqualTo(first.archive());
  }

  @Test
  void aProjectThatPatchesALibraryKeepsItsPlaceOnTheClasspath() throws IOException {
    Path jar = jar("repository/lib/1/lib-1.jar", "lib/A.class");
    Files.createFile(Files.createDirectories(root.resolve("classes/lib")).resolve("A.class"));
    ClasspathLibraries libraries = new ClasspathLibraries(root.resolve("repository"));
    assertThat(libraries.canComeFirst(List.of(root.resolve("classes"), jar))).isFalse();

    Files.move(root.resolve("classes/lib/A.class"), root.resolve("classes/lib/B.class"));
    assertThat(libraries.canComeFirst(List.of(root.resolve("classes"), jar))).isTrue();
  }

  @Test
  void anArchiveIsDueOnlyInASecondBuildOnTheSameMachine() throws IOException {
    ClassArchive first = archived(jar("repository/lib/1/lib-1.jar", "lib/a.txt")).archive();
    ClassArchive second = new ClassArchive(first.folder(), first.jars(), "the next build");
    Path list = root.resolve("list");
    assertThat(first.options(list)).isEmpty();

    first.noteUse();
    assertThat(first.options(list)).as("another module of the same build").isEmpty();
    assertThat(second.options(list)).containsExactly("-XX:DumpLoadedClassList=" + list);

    Path note = Path.of(first.folder() + ".wanted");
    Files.move(
        Files.copy(note, root.resolve("unpacked")), note, StandardCopyOption.REPLACE_EXISTING);
    assertThat(second.options(list)).as("a new machine with a cached repository").isEmpty();
  }

  @Test
  void aDamagedArchiveIsNotUsedAndIsWrittenAgain() throws Exception {
    Launch launch = archived(jar("repository/lib/1/lib-1.jar", "lib/a.txt"));
    ClassArchive archive = launch.archive();
    Path list = root.resolve("list");
    Path file = archive.folder().resolve("classes.jsa");
    new ClassArchive(archive.folder(), archive.jars(), "an earlier build").noteUse();
    try (Interruption interruption = new Interruption()) {
      archive.write(launch, List.of("java/lang/Object"), interruption);
      assertThat(archive.options(list)).startsWith("-XX:SharedArchiveFile=" + file);

      byte[] bytes = Files.readAllBytes(file);
      bytes[bytes.length / 2]++;
      Files.delete(file);
      Files.write(file, bytes);
      assertThat(archive.options(list)).containsExactly("-XX:DumpLoadedClassList=" + list);

      archive.write(launch, List.of("java/lang/Object"), interruption);
      assertThat(archive.options(list)).startsWith("-XX:SharedArchiveFile=" + file);
    }
  }

  private Launch archived(Path... classpath) {
    Launch launch =
        new Launch(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            List.of(),
            List.of(classpath),
            Map.of(),
            root,
            new ForkMessage.Start(Map.of(), "WARN", "", List.of()),
            null);
    return new ClasspathLibraries(root.resolve("repository"))
        .archived(launch, "quick", "this build");
  }

  private Path jar(String name, String entry) throws IOException {
    Path jar = root.resolve(name);
    Files.createDirectories(jar.getParent());
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry(entry));
    }
    return jar;
  }
}
