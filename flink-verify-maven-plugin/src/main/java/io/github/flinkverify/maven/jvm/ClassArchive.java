package io.github.flinkverify.maven.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.github.flinkverify.fork.Leftovers;
import io.github.flinkverify.maven.project.Listing;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A class-data archive of a classpath's libraries, from which a JVM starts sooner.
 *
 * <p>It holds nothing of the project, and is named for the JDK, the options and the jars that it
 * was made with, so any build can share it and none finds a stale one. The first JVM only lists the
 * classes that it loads. Another one writes them out afterwards, with no test and no agent in it.
 *
 * @param jars the entries with which the classpath must begin
 */
public record ClassArchive(Path file, List<Path> jars) {

  private static final int MOST_KEPT = 8;
  private static final long WRITE_SECONDS = 120;
  // The collector and the size of the heap decide how classes are laid out.
  private static final Pattern SHAPING_OPTION = Pattern.compile("-XX:[+-]Use\\w+|-Xmx\\w+");

  /**
   * The archive for a launch, which may not have been written yet.
   *
   * @param workload tells apart runs that load different parts of the same jars
   */
  static ClassArchive of(Launch launch, List<Path> jars, String workload, Path cache)
      throws IOException {
    Path modules = launch.java().toRealPath().resolveSibling("../lib/modules").normalize();
    Listing files = Listing.of(Stream.concat(Stream.of(modules), jars.stream()).toList());
    String identity = List.of(modules, jars, files.files(), shaping(launch), workload).toString();
    return new ClassArchive(
        cache.resolve(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)) + ".jsa"), jars);
  }

  /** The options by which a JVM uses the archive, or else lists its classes for one. */
  List<String> options(Path classList) {
    if (!Files.exists(file)) {
      return List.of("-XX:DumpLoadedClassList=" + classList);
    }
    // The archives used longest ago make way for new ones.
    file.toFile().setLastModified(System.currentTimeMillis());
    return file.toFile().length() == 0 ? List.of() : List.of("-XX:SharedArchiveFile=" + file);
  }

  /** Writes the archive, unless another build has done so meanwhile. */
  void write(Launch launch, byte[] classList) throws IOException, InterruptedException {
    if (Files.exists(file)) {
      return;
    }
    Path cache = Files.createDirectories(file.resolveSibling(".").normalize());
    Path work = Files.createTempDirectory(cache, "writing-");
    try {
      Path written = work.resolve("classes.jsa");
      if (!dump(launch, Files.write(work.resolve("classes"), classList), written, work)) {
        // An empty file spares later builds the attempt, as on a JVM that has no such archives.
        Files.deleteIfExists(written);
        Files.createFile(written);
      }
      written.toFile().setWritable(true);
      Files.move(written, file, ATOMIC_MOVE);
    } finally {
      Leftovers.delete(work);
    }
    try (Stream<Path> entries = Files.list(cache)) {
      entries
          .map(Path::toFile)
          .sorted(Comparator.comparingLong(File::lastModified).reversed())
          .skip(MOST_KEPT)
          .forEach(old -> Leftovers.delete(old.toPath()));
    }
  }

  private boolean dump(Launch launch, Path classList, Path written, Path work)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(shaping(launch));
    arguments.add("-XX:+PerfDisableSharedMem");
    arguments.add("-XX:ErrorFile=" + work.resolve("crash.log"));
    arguments.add("-Xshare:dump");
    arguments.add("-XX:SharedClassListFile=" + classList);
    arguments.add("-XX:SharedArchiveFile=" + written);
    ProcessBuilder command = JavaCommand.of(launch, jars, arguments, work);
    command.environment().keySet().removeAll(JvmOptions.OPTION_VARIABLES);
    Process dump = command.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    try {
      boolean ended = dump.waitFor(WRITE_SECONDS, TimeUnit.SECONDS);
      if (ended && dump.exitValue() > Death.SIGNALLED) {
        throw new IOException("The JVM that was writing it was stopped.");
      }
      return ended && dump.exitValue() == 0;
    } finally {
      dump.destroyForcibly().onExit().join();
    }
  }

  private static List<String> shaping(Launch launch) {
    return launch.options().stream().filter(SHAPING_OPTION.asMatchPredicate()).toList();
  }
}
