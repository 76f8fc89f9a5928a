package io.github.flinkverify.recording;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/**
 * Where a recording's bytes are.
 *
 * @param name the file's own name
 * @param place the path or resource as the user gave it
 */
record Origin(String name, String place, Bytes bytes) {

  /** Opens the content, which is unpacked if the name ends in {@code .gz}. */
  InputStream open() throws IOException {
    InputStream stored = bytes.open();
    try {
      return name.toLowerCase(Locale.ROOT).endsWith(".gz") ? new GZIPInputStream(stored) : stored;
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  /** Opens the bytes from their start. */
  interface Bytes {
    InputStream open() throws IOException;
  }

  static Origin file(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new RecordingException("There is no file at " + file.toAbsolutePath() + ".", null);
    }
    return new Origin(
        String.valueOf(file.getFileName()), file.toString(), () -> Files.newInputStream(file));
  }

  static Origin resource(String name) {
    String path = name.startsWith("/") ? name.substring(1) : name;
    URL found = Thread.currentThread().getContextClassLoader().getResource(path);
    if (found == null) {
      throw new RecordingException(
          "There is no resource " + path + " on the classpath, as in src/test/resources.", null);
    }
    return new Origin(path.substring(path.lastIndexOf('/') + 1), path, found::openStream);
  }
}
