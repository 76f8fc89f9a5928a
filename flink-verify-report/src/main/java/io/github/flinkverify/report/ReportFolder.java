package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.Writer;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The report files in one folder. Other files there, such as logs, are left alone. */
final class ReportFolder {

  private static final String PARTIAL = "report.partial";
  private static final String OURS = "{report.json,index.html,TEST-*.xml," + PARTIAL + "}";

  private final Path folder;

  ReportFolder(Path folder) {
    this.folder = folder;
  }

  void clear() throws IOException {
    try {
      Files.createDirectories(folder);
      try (DirectoryStream<Path> stale = Files.newDirectoryStream(folder, OURS)) {
        for (Path file : stale) {
          Files.delete(file);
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

  // Encoded, since not every file system or locale can spell every class name.
  private static String xmlName(String className) {
    String encoded = URLEncoder.encode(className, UTF_8).replace("%24", "$").replace("*", "%2A");
    return "TEST-" + encoded + ".xml";
  }

  private IOException unwritable(IOException cause) {
    return new IOException("The reports cannot be written to " + folder + ": " + cause, cause);
  }

  private interface Content {
    void writeTo(Writer out) throws IOException;
  }
}
