package workload;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The recording. The untimed first run writes it. */
final class RideFile {

  static final String HEADER = "id,station,cents,time";

  private RideFile() {}

  static Path path() throws IOException {
    Path file = Path.of("rides.csv").toAbsolutePath();
    if (!Files.exists(file)) {
      int events = Sizes.of("events");
      try (Writer out = Files.newBufferedWriter(file)) {
        out.write(HEADER + "\n");
        for (int index = 0; index < events; index++) {
          out.write(Ride.at(index, Ride.STATIONS).line() + "\n");
        }
      }
    }
    return file;
  }
}
