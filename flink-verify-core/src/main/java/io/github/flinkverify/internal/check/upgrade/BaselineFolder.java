package io.github.flinkverify.internal.check.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Observation;
import java.io.IOException;
import java.io.StringReader;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** Where one test's upgrade baseline is stored: the engine's files, and a manifest that is ours. */
public final class BaselineFolder {
  private static final String DRAFT = ".draft";
  private static final String PREVIOUS = ".previous";

  private static final String FORMAT = "1";
  private static final String MANIFEST = "baseline.properties";

  private final Path folder;
  private final Path previous;

  BaselineFolder(Path root, TestCase test) {
    String name = test.methodName() + (test.invocation().isEmpty() ? "" : "-" + test.invocation());
    folder =
        root.toAbsolutePath()
            .resolve(test.testClass().getName())
            .resolve(URLEncoder.encode(name, UTF_8));
    previous = folder.resolveSibling(folder.getFileName() + PREVIOUS);
  }

  /** Takes back each commit that a killed JVM left half done. No JVM may still be storing. */
  public static void sweep(Path root) throws IOException {
    if (!Files.isDirectory(root)) {
      return;
    }
    List<Path> folders;
    try (Stream<Path> found = Files.walk(root, 2)) {
      folders =
          found
              .filter(it -> root.relativize(it).getNameCount() == 2 && Files.isDirectory(it))
              .toList();
    }
    for (Path left : folders) {
      String name = left.getFileName().toString();
      if (name.endsWith(DRAFT)) {
        Folders.delete(left);
      } else if (name.endsWith(PREVIOUS)) {
        Path baseline = left.resolveSibling(name.substring(0, name.length() - PREVIOUS.length()));
        if (Files.exists(baseline)) {
          Folders.delete(left);
        } else {
          Files.move(left, baseline);
        }
      }
    }
  }

  /** The stored baseline. A store that was killed between its two renames leaves the older one. */
  Optional<Path> stored() {
    return Stream.of(folder, previous).filter(Files::isDirectory).findFirst();
  }

  /** What identifies the input of a run that stored or restored a baseline. */
  static String input(Observation run) {
    return run.jobs().stream()
        .map(job -> job.inputRecords() + "-" + Long.toHexString(job.inputDigest()))
        .collect(joining(","));
  }

  /** The input that the stored baseline was made from. */
  static String storedInput(Path stored) throws IOException {
    Properties manifest = new Properties();
    manifest.load(new StringReader(Files.readString(stored.resolve(MANIFEST))));
    String format = manifest.getProperty("format");
    String input = manifest.getProperty("input");
    if (format != null && !format.strip().equals(FORMAT)) {
      throw new IOException(
          "it has format " + format + ", and this release reads format " + FORMAT);
    }
    if (format == null || input == null) {
      throw new IOException(MANIFEST + " lacks its format or its input");
    }
    return input.strip();
  }

  /**
   * Makes what a run has written elsewhere the baseline. Nothing comes under the project's sources
   * until the run is over, and the old baseline goes only when the new one is in place.
   */
  void commit(Path written, Observation run) throws IOException {
    Path draft = folder.resolveSibling(folder.getFileName() + DRAFT);
    // A JVM that is told to stop runs its hooks, and so waits here for a commit that has begun.
    Thread finishing =
        new Thread(() -> {
          synchronized (this) {
            Folders.tryToDelete(draft);
          }
        });
    Runtime.getRuntime().addShutdownHook(finishing);
    try {
      synchronized (this) {
        Folders.delete(draft);
        Folders.copy(written, draft);
        install(draft, run);
      }
    } finally {
      Folders.tryToDelete(draft);
      Runtime.getRuntime().removeShutdownHook(finishing);
    }
  }

  private void install(Path draft, Observation run) throws IOException {
    Files.writeString(
        draft.resolve(MANIFEST),
        "# An upgrade baseline of flink-verify.\nformat="
            + FORMAT
            + "\ninput="
            + input(run)
            + "\n");
    // Git must not convert line ends in the engine's binary files.
    Files.writeString(draft.resolve(".gitattributes"), "* -text\n");
    if (Files.exists(folder)) {
      Folders.delete(previous);
      Files.move(folder, previous);
    }
    Files.move(draft, folder);
    Folders.delete(previous);
  }
}
