package io.github.flinkverify.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.Strictness;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The form of a report in {@code report.json}. */
final class ReportJson {

  static final String FILE = "report.json";

  // By default Gson escapes what HTML would read as markup, so this JSON is safe inside a page too.
  // What is read is made printable again, since a file may have been edited.
  private static final Gson GSON =
      new GsonBuilder()
          .setStrictness(Strictness.STRICT)
          .registerTypeAdapter(
              String.class,
              (JsonDeserializer<String>)
                  (json, type, context) -> SafeText.printable(json.getAsString()))
          .create();

  private ReportJson() {}

  static void write(Report report, Writer out) throws IOException {
    GSON.getAdapter(Report.class).write(GSON.newJsonWriter(out), report);
    out.write('\n');
  }

  static String of(List<JobView> jobs) {
    return GSON.toJson(jobs);
  }

  static Report read(Path file) throws IOException {
    int version = parse(file, Versioned.class).schemaVersion();
    if (version != Report.SCHEMA_VERSION) {
      throw new IOException(
          version == 0
              ? file + " is not a flink-verify report: it has no schemaVersion."
              : file
                  + " has schemaVersion "
                  + version
                  + ", and this flink-verify reads only "
                  + Report.SCHEMA_VERSION
                  + ". Merge with the version that ran the tests.");
    }
    return parse(file, Report.class);
  }

  private static <T> T parse(Path file, Class<T> type) throws IOException {
    T value;
    try (Reader in = Files.newBufferedReader(file)) {
      value = GSON.fromJson(in, type);
    } catch (IOException | RuntimeException e) {
      throw new IOException(
          file + " cannot be read as a report: " + explain(Words.rootCause(e)) + ".", e);
    }
    if (value == null) {
      throw new IOException(file + " cannot be read as a report: it is empty.");
    }
    return value;
  }

  private static String explain(Throwable thrown) {
    if (thrown instanceof CharacterCodingException) {
      return "it is not UTF-8";
    }
    String message = thrown.getMessage() == null ? "a value" : thrown.getMessage();
    if (thrown instanceof NullPointerException) {
      return message + " is missing or not valid";
    }
    // Gson's advice to programmers is of no use to someone with a damaged file.
    return message
        .replaceFirst("^Use JsonReader.* to accept ", "")
        .replaceFirst("(?s)\nSee .*", "");
  }

  record Versioned(int schemaVersion) {}
}
