package workload;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** The sizes that the benchmark chose for this project. */
final class Sizes {

  private Sizes() {}

  static int of(String name) {
    Properties sizes = new Properties();
    try (Reader file = Files.newBufferedReader(Path.of("sizes.properties"))) {
      sizes.load(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Integer.parseInt(sizes.getProperty(name));
  }
}
