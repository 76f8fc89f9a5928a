package io.github.flinkverify.report;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.Writer;

/** The form of a report in {@code report.json}. */
final class ReportJson {

  static final String FILE = "report.json";

  // By default Gson escapes what HTML would read as markup, so this JSON is safe inside a page too.
  private static final Gson GSON = new Gson();

  private ReportJson() {}

  static void write(Report report, Writer out) throws IOException {
    GSON.getAdapter(Report.class).write(GSON.newJsonWriter(out), report);
    out.write('\n');
  }
}
