package io.github.flinkverify.maven.jvm;

import io.github.flinkverify.maven.project.Listing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** Tells the libraries on a classpath from the entries that the user's builds change. */
public record ClasspathLibraries(Path localRepository) {

  // Files that many entries have, and whose order among them decides nothing.
  private static final Pattern UNORDERED =
      Pattern.compile(
          "(?i).*/|(.*/)?module-info\\.class|(META-INF/)?(MANIFEST|LICENSE|NOTICE|DEPENDENCIES)[^/]*"
              + "|log4j2-test\\.properties|META-INF/services/org\\.apache\\.(flink|spark)\\..*");

  // A released jar, or one of flink-verify's own.
  private boolean contains(Path entry) {
    if (!entry.startsWith(localRepository) || !entry.toString().endsWith(".jar")) {
      return false;
    }
    String place = Listing.entryName(localRepository, entry);
    return !place.contains("-SNAPSHOT/") || place.startsWith("io/github/flinkverify/");
  }

  /**
   * Whether every name on a classpath would resolve as before if the libraries came first. A JVM
   * uses an archive only if they do.
   */
  public boolean canComeFirst(List<Path> classpath) {
    try {
      return !overlap(those(classpath, false), those(classpath, true));
    } catch (IOException e) {
      // The JVM will say what is wrong with the jar, if it matters.
      return false;
    }
  }

  /** The same launch with the libraries first, and with their archive. */
  public Launch archived(Launch launch, String workload, String build) {
    if (launch.options().stream()
        .anyMatch(option -> option.matches("-Xshare.*|-XX:(Shared|AOT|Archive).*"))) {
      return launch;
    }
    List<Path> jars = those(launch.classpath(), true);
    Path cache = localRepository.resolve(".cache").resolve("flink-verify");
    try {
      return new Launch(
          launch.java(),
          launch.options(),
          Stream.concat(jars.stream(), those(launch.classpath(), false).stream()).toList(),
          launch.environment(),
          launch.workingDirectory(),
          launch.start(),
          ClassArchive.of(launch, jars, workload, cache, build));
    } catch (IOException e) {
      // The executable is missing, which starting it will tell.
      return launch;
    }
  }

  /** The entries that are libraries, or those that are not. */
  public List<Path> those(List<Path> classpath, boolean libraries) {
    return classpath.stream().filter(entry -> contains(entry) == libraries).toList();
  }

  private static boolean overlap(List<Path> entries, List<Path> jars) throws IOException {
    List<String> names = new ArrayList<>();
    for (Path entry : entries) {
      Listing.namesIn(entry).stream()
          .filter(UNORDERED.asMatchPredicate().negate())
          .forEach(names::add);
    }
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        if (names.stream().anyMatch(name -> zip.getEntry(name) != null)) {
          return true;
        }
      }
    }
    return false;
  }
}
