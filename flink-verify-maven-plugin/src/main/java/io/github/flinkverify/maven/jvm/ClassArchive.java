package io.github.flinkverify.maven.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.maven.project.Listing;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * A class-data archive of a classpath's libraries, from which a JVM starts sooner.
 *
 * <p>It holds nothing of the project, and is named for the JDK, the options and the jars that it
 * was made with, so any build can share it and none finds a stale one. The first build only notes
 * that it could have used one. In the second, the JVM lists the classes that it loads, and another
 * writes them out afterwards, with no test and no agent in it.
 *
 * @param folder appears whole or not at all. It holds only a checksum if the JVM could write no
 *     archive.
 * @param jars the entries with which the classpath must begin
 * @param build tells the build that asks for it from all others
 */
public record ClassArchive(Path folder, List<Path> jars, String build) {
  private static final int MOST_KEPT = 8;
  private static final int MOST_NOTES = 256;
  private static final long WRITE_SECONDS = 120;
  private static final long POLL_MILLIS = 20;
  private static final String FILE = "classes.jsa";
  private static final String CHECKSUM = "checksum";
  // The collector and the size of the heap decide how classes are laid out. The graph of modules is
  // stored too.
  private static final Pattern SHAPING_OPTION =
      Pattern.compile("-XX:[+-]Use\\w+|-Xmx\\w+|--(add-opens|add-exports|enable-native-access)=.*");

  /**
   * The archive for a launch, which may not have been written yet.
   *
   * @param workload tells apart runs that load different parts of the same jars
   */
  static ClassArchive of(Launch launch, List<Path> jars, String workload, Path cache, String build)
      throws IOException {
    Path modules = launch.java().toRealPath().resolveSibling("../lib/modules").normalize();
    Listing files = Listing.of(Stream.concat(Stream.of(modules), jars.stream()).toList());
    String identity = List.of(modules, jars, files.files(), shaping(launch), workload).toString();
    return new ClassArchive(
        cache.resolve(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString()), jars, build);
  }

  /** The options by which a JVM uses the archive, or else lists its classes if one is due. */
  List<String> options(Path classList) {
    // A JVM trusts its archive, and crashes on a damaged one.
    if (!isWhole()) {
      Folders.tryToDelete(folder);
      return use().wasNotedEarlier() ? List.of("-XX:DumpLoadedClassList=" + classList) : List.of();
    }
    // The archives used longest ago make way for new ones.
    folder.toFile().setLastModified(System.currentTimeMillis());
    // A JVM with an agent uses only a part of it, and would log that as an error.
    return isEmpty()
        ? List.of()
        : List.of("-XX:SharedArchiveFile=" + folder.resolve(FILE), "-Xlog:cds=off");
  }

  /** Makes the archive due in the next build, if it is missing. */
  void noteUse() throws IOException {
    if (!Files.exists(folder)) {
      Path cache = Files.createDirectories(cache());
      use().note();
      keepNewest(cache, File::isFile, MOST_NOTES);
    }
  }

  private ArchiveUse use() {
    return new ArchiveUse(cache().resolve(folder.getFileName() + ".wanted"), build);
  }

  private Path cache() {
    return folder.resolveSibling(".").normalize();
  }

  boolean isEmpty() {
    return !Files.exists(folder.resolve(FILE));
  }

  private boolean isWhole() {
    try {
      return Files.readString(folder.resolve(CHECKSUM)).equals(checksum(folder.resolve(FILE)));
    } catch (IOException e) {
      return false;
    }
  }

  private static String checksum(Path archive) throws IOException {
    CRC32 sum = new CRC32();
    if (Files.exists(archive)) {
      try (FileChannel in = FileChannel.open(archive)) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 18);
        while (in.read(buffer.clear()) >= 0) {
          sum.update(buffer.flip());
        }
      }
    }
    return Long.toHexString(sum.getValue());
  }

  /** Writes the archive, unless another build does so first. */
  void write(Launch launch, List<String> classList, Interruption interruption)
      throws IOException, InterruptedException {
    if (Files.exists(folder)) {
      return;
    }
    Path cache = Files.createDirectories(cache());
    Path work = Files.createTempDirectory(cache, "writing-");
    try {
      Path written = Files.createDirectory(work.resolve("archive"));
      // From Java 18, the list has other loaders' classes too, whose files may be gone.
      List<String> classes =
          classList.stream().filter(line -> !line.contains(" source: ")).toList();
      Path list = Files.write(work.resolve("classes"), classes, ISO_8859_1);
      dump(launch, list, written.resolve(FILE), work, interruption);
      Files.writeString(written.resolve(CHECKSUM), checksum(written.resolve(FILE)));
      Files.move(written, folder, ATOMIC_MOVE);
    } catch (IOException e) {
      if (!Files.isDirectory(folder)) {
        throw e;
      }
    } finally {
      Folders.tryToDelete(work);
    }
    keepNewest(cache, File::isDirectory, MOST_KEPT);
  }

  private static void keepNewest(Path cache, Predicate<File> kind, int count) throws IOException {
    try (Stream<Path> entries = Files.list(cache)) {
      entries
          .map(Path::toFile)
          .filter(kind)
          .sorted(Comparator.comparingLong(File::lastModified).reversed())
          .skip(count)
          .forEach(old -> Folders.tryToDelete(old.toPath()));
    }
  }

  private void dump(
      Launch launch, Path classList, Path output, Path work, Interruption interruption)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(shaping(launch));
    arguments.add("-XX:+PerfDisableSharedMem");
    arguments.add("-XX:ErrorFile=" + work.resolve("crash.log"));
    arguments.add("-Xshare:dump");
    arguments.add("-XX:SharedClassListFile=" + classList);
    arguments.add("-XX:SharedArchiveFile=" + output);
    ProcessBuilder command = JavaCommand.of(launch, jars, arguments, work);
    command.environment().keySet().removeAll(JvmOptions.OPTION_VARIABLES);
    Process dump = command.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(WRITE_SECONDS);
    boolean ended;
    try {
      while (dump.isAlive() && System.nanoTime() - deadline < 0) {
        interruption.pause(POLL_MILLIS);
      }
      ended = !dump.isAlive();
    } finally {
      dump.destroyForcibly().onExit().join();
    }
    if (ended && dump.exitValue() > Death.SIGNALLED) {
      throw new IOException("The JVM that was writing them was stopped.");
    }
    if (dump.exitValue() != 0) {
      Files.deleteIfExists(output);
    }
  }

  private static List<String> shaping(Launch launch) {
    return launch.options().stream().filter(SHAPING_OPTION.asMatchPredicate()).toList();
  }
}
