package io.github.flinkverify.architecture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Compares the API, as japicmp lists it, with the listing that is committed. An addition fails too,
 * so that nothing becomes API by accident.
 */
class ApiCheck {

  private static final Path ROOT = Path.of("../..");
  private static final String VERSION = System.getProperty("api.version");

  @Test
  void theApiIsTheOneThatWasAccepted() throws IOException {
    Path built = Files.writeString(Path.of("target/api.txt"), listing());

    assertThat(built)
        .as("If the change to the API is meant, copy src/architecture/target/api.txt to config/")
        .usingCharset(UTF_8)
        .hasSameTextualContentAs(ROOT.resolve("config/api.txt"), UTF_8);
  }

  // Beside no older jar, japicmp reports every type and member as new.
  private static String listing() {
    Options options = Options.newDefault();
    options.setAccessModifier(AccessModifier.PROTECTED);
    // Flink, Spark and JUnit are only named by the API.
    options.setIgnoreMissingClasses(true);
    List<JApiCmpArchive> jars =
        LayeringTest.librariesOfTests().sorted().map(ApiCheck::jar).toList();
    List<JApiClass> types =
        new ArrayList<>(
            new JarArchiveComparator(JarArchiveComparatorOptions.of(options))
                .compare(List.of(), jars));
    types.removeIf(type -> type.getFullyQualifiedName().matches(".*\\.(internal|shaded)\\..*"));
    return new StdoutOutputGenerator(options, types)
        .generate()
        .lines()
        .filter(line -> line.contains("+++") && !line.contains("CLASS FILE FORMAT"))
        .map(
            line -> line.replaceAll("\\+\\+\\+[ !*]*(NEW )?|\\(\\+\\)|  \\(.*", "").stripTrailing())
        .collect(joining("\n", "", "\n"));
  }

  private static JApiCmpArchive jar(String module) {
    String name = "flink-verify-" + module;
    Path jar = ROOT.resolve(name).resolve("target").resolve(name + "-" + VERSION + ".jar");
    assertThat(jar).as("Build from the root, so that each jar is made first.").isRegularFile();
    return new JApiCmpArchive(jar.toFile(), VERSION);
  }
}
