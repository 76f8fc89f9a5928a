package io.github.flinkverify.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.github.flinkverify.internal.verdict.FindingsError;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** One class's results in the format that CI servers read from Surefire. */
final class SurefireXml {

  /** Tells our files from those of other tools in the same folder. */
  static final String SIGNATURE = " Written by flink-verify. ";

  private static final String RUN_SUITE = "flink-verify";

  private final XMLStreamWriter xml;

  private SurefireXml(XMLStreamWriter xml) {
    this.xml = xml;
  }

  /**
   * The tests by class. A run's own problems are a suite too, or the XML alone would look green.
   */
  static Map<String, List<Report.Test>> suites(Report report) {
    List<Report.Test> tests = new ArrayList<>(report.tests());
    if (!report.problems().isEmpty()) {
      String message = String.join("\n\n", report.problems());
      Report.Problem problem = new Report.Problem("run", message, message, true);
      tests.add(
          new Report.Test(
              RUN_SUITE,
              "run",
              null,
              Report.Status.FAILED,
              0,
              problem,
              List.of(),
              List.of(),
              List.of(),
              List.of(),
              "",
              null,
              List.of()));
    }
    return tests.stream().collect(groupingBy(Report.Test::className, LinkedHashMap::new, toList()));
  }

  static void write(String className, List<Report.Test> tests, Writer out) throws IOException {
    try {
      new SurefireXml(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out))
          .suite(className, tests);
    } catch (XMLStreamException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private void suite(String className, List<Report.Test> tests) throws XMLStreamException {
    Totals totals = Totals.of(tests, List.of());
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeCharacters("\n");
    xml.writeComment(SIGNATURE);
    start("\n", "testsuite");
    xml.writeAttribute("name", className);
    xml.writeAttribute("time", seconds(tests.stream().mapToLong(Report.Test::millis).sum()));
    xml.writeAttribute("tests", Integer.toString(totals.tests()));
    xml.writeAttribute("errors", Integer.toString(totals.errors()));
    xml.writeAttribute("skipped", Integer.toString(totals.skipped()));
    xml.writeAttribute("failures", Integer.toString(totals.failures()));
    for (Report.Test test : tests) {
      testCase(test);
    }
    xml.writeCharacters("\n");
    xml.writeEndDocument();
    xml.flush();
  }

  private void testCase(Report.Test test) throws XMLStreamException {
    start("\n  ", "testcase");
    xml.writeAttribute("name", test.caseName());
    xml.writeAttribute("classname", test.className());
    xml.writeAttribute("time", seconds(test.millis()));
    Report.Problem problem = test.problem();
    if (test.status() == Report.Status.FAILED) {
      failure(test);
    } else if (test.status() == Report.Status.SKIPPED) {
      start("\n    ", "skipped");
      xml.writeAttribute("message", problem == null ? "" : problem.message());
      xml.writeEndElement();
    }
    List<String> remarks = new ArrayList<>(test.notices());
    test.findings().stream()
        .filter(finding -> !finding.isError())
        .forEach(warning -> remarks.add(describe(warning, test)));
    if (!remarks.isEmpty()) {
      start("\n    ", "system-out");
      end(String.join("\n\n", remarks));
    }
    xml.writeEndElement();
  }

  private void failure(Report.Test test) throws XMLStreamException {
    String findings =
        test.errors().stream().map(finding -> describe(finding, test)).collect(joining("\n\n"));
    Report.Problem problem = test.problem();
    start("\n    ", test.threw() ? "error" : "failure");
    xml.writeAttribute("message", problem == null ? findings : problem.message());
    xml.writeAttribute("type", problem == null ? FindingsError.class.getName() : problem.type());
    end(problem == null ? findings : (findings + "\n\n" + problem.trace()).strip());
  }

  private void start(String indent, String element) throws XMLStreamException {
    xml.writeCharacters(indent);
    xml.writeStartElement(element);
  }

  private void end(String content) throws XMLStreamException {
    xml.writeCharacters(content);
    xml.writeEndElement();
  }

  private static String describe(Report.Finding finding, Report.Test test) {
    return finding.heading(test) + "\n" + finding.message().indent(2).stripTrailing();
  }

  private static String seconds(long millis) {
    return BigDecimal.valueOf(millis, 3).toPlainString();
  }
}
