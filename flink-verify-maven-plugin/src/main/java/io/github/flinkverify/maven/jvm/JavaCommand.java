package io.github.flinkverify.maven.jvm;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Spells a {@code java} command through an argument file. A command line has a limit to its length,
 * and every user of the machine can read it.
 */
final class JavaCommand {

  private JavaCommand() {}

  /** Writes the file into a folder that only this user can read. */
  static ProcessBuilder of(Launch launch, List<Path> classpath, List<String> rest, Path folder)
      throws IOException {
    String path = classpath.stream().map(Path::toString).collect(joining(File.pathSeparator));
    Path file = folder.resolve("arguments");
    Files.write(
        file,
        Stream.concat(Stream.of("-cp", path), rest.stream()).map(JavaCommand::quoted).toList(),
        Charset.forName(System.getProperty("native.encoding")));
    ProcessBuilder command = new ProcessBuilder(launch.java().toString(), "@" + file);
    command.environment().putAll(launch.environment());
    return command.directory(launch.workingDirectory().toFile()).redirectErrorStream(true);
  }

  private static String quoted(String argument) {
    return '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
