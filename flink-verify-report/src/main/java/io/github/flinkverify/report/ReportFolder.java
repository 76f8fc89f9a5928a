package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The report files in one folder. Other tools' files there are left alone, whatever their names.
 */
final class ReportFolder {
  private static final String PARTIAL = "report.partial";
  private static final String OWN_FOLDER = "flink-verify-reports";
  private static final int HEAD_BYTES = 1_024;
  private static final Map<String, String> SIGNATURES =
      Map.of(
          ReportJson.FILE,
          "{\"schemaVersion\":",
          HtmlPage.FILE,
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">");

  private final Path folder;

  ReportFolder(Path folder) {
    this.folder = folder;
  }

  void clear() throws IOException {
    try {
      Files.createDirectories(folder);
      for (Map.Entry<String, String> report : SIGNATURES.entrySet()) {
        Path file = folder.resolve(report.getKey());
        if (Files.exists(file)
            && !folder.endsWith(OWN_FOLDER)
            && !begins(file, report.getValue())) {
          throw new FileAlreadyExistsException(
              file.toString(),
              null,
              "flink-verify did not write it. Move it, or choose another reportsDirectory.");
        }
      }
      for (String name : List.of(ReportJson.FILE, HtmlPage.FILE, PARTIAL)) {
        Files.deleteIfExists(folder.resolve(name));
      }
      try (DirectoryStream<Path> suites = Files.newDirectoryStream(folder, "TEST-*.xml")) {
        for (Path file : suites) {
          if (begins(file, SurefireXml.SIGNATURE)) {
            Files.delete(file);
          }
        }
      }
      // Better to learn now than after the tests that their results cannot be kept.
      Files.delete(Files.createFile(folder.resolve(PARTIAL)));
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  void write(Report report) throws IOException {
    clear();
    try {
      for (Map.Entry<String, List<Report.Test>> suite : SurefireXml.suites(report).entrySet()) {
        write(
            xmlName(suite.getKey()),
            out -> SurefireXml.write(suite.getKey(), suite.getValue(), out));
      }
      write(HtmlPage.FILE, out -> HtmlPage.write(report, out));
      // Last, so that where report.json is found, the rest is complete.
      write(ReportJson.FILE, out -> ReportJson.write(report, out));
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  // A Maven that is killed half way leaves no half file under a report's name.
  private void write(String name, Content content) throws IOException {
    Path partial = folder.resolve(PARTIAL);
    try {
      try (Writer out = Files.newBufferedWriter(partial)) {
        content.writeTo(out);
      }
      Files.move(partial, folder.resolve(name), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private static boolean begins(Path file, String signature) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(HEAD_BYTES), UTF_8).contains(signature);
    }
  }

  // Encoded, since not every file system or locale can spell every class name.
  private String xmlName(String className) {
    String name =
        "TEST-" + URLEncoder.encode(className, UTF_8).replace("%24", "$").replace("*", "%2A");
    // Surefire has its own file for a class that holds unit tests too.
    while (Files.exists(folder.resolve(name + ".xml"))) {
      name += "-flink-verify";
    }
    return name + ".xml";
  }

  private IOException unwritable(IOException cause) {
    return new IOException("The reports cannot be written to " + folder + ": " + cause, cause);
  }

  private interface Content {
    void writeTo(Writer out) throws IOException;
  }
}
