package io.github.flinkverify.maven.project;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.model.Resource;
import org.apache.maven.project.MavenProject;

/**
 * Notices when the sources of some modules are saved. It looks for itself, since a {@code
 * WatchService} is seconds late on macOS and hears nothing on many mounted folders.
 */
public final class SourceChanges {

  private static final long SHORTEST_PAUSE_MILLIS = 30;
  private static final int PAUSE_PER_LOOK = 10;
  private static final Pattern EDITORS_FILE = Pattern.compile("[.#].*|.*(~|\\.swp|___)");

  private final List<Path> roots = new ArrayList<>();
  private Listing known;
  private Listing latest;
  private long lookMillis;

  public SourceChanges(List<MavenProject> modules) throws IOException {
    for (MavenProject module : modules) {
      Path base = module.getBasedir().toPath();
      Path output = Path.of(module.getBuild().getDirectory());
      Stream.of(
              // Other languages' folders are added only once their plugins run.
              Stream.of("src"),
              module.getCompileSourceRoots().stream(),
              module.getTestCompileSourceRoots().stream(),
              module.getResources().stream().map(Resource::getDirectory),
              module.getTestResources().stream().map(Resource::getDirectory))
          .flatMap(folders -> folders.map(base::resolve))
          // What the build itself writes would set off the next build.
          .filter(root -> !root.startsWith(output) && !output.startsWith(root))
          .filter(root -> roots.stream().noneMatch(root::startsWith))
          .forEach(roots::add);
    }
    known = look();
    latest = known;
  }

  /** Whether there is a change since this last said so, and the saving has come to rest. */
  public boolean haveChanged() throws IOException {
    Listing before = latest;
    latest = look();
    if (latest.equals(known) || !latest.equals(before)) {
      return false;
    }
    known = latest;
    return true;
  }

  /** How long to wait between looks, so that a large project costs no more of the processor. */
  public long pauseMillis() {
    return Math.max(SHORTEST_PAUSE_MILLIS, PAUSE_PER_LOOK * lookMillis);
  }

  private Listing look() throws IOException {
    long start = System.nanoTime();
    Listing listing = Listing.of(roots);
    listing
        .files()
        .keySet()
        .removeIf(file -> EDITORS_FILE.matcher(file.toFile().getName()).matches());
    lookMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    return listing;
  }
}
