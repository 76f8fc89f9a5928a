package io.github.flinkverify.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Template;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The self-contained {@code index.html}. Its text is all in the markup, so it reads where scripts
 * are blocked. Scripts draw a test's graph and plots when that test is opened.
 */
final class HtmlPage {

  static final String FILE = "index.html";

  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";
  private static final List<String> OUTCOME_ORDER = List.of("failed", "passed", "not-run");
  private static final Template TEMPLATE = MustacheTemplates.compile("page");
  private static final String STYLE = inline(UPLOT + "dist/uPlot.min.css", "page.css");
  private static final String SCRIPT =
      "/*\n"
          + inline(UPLOT + "LICENSE")
          + "*/\n"
          + inline(
              UPLOT + "dist/uPlot.iife.min.js",
              "text.js",
              "graph.js",
              "zoom.js",
              "plots.js",
              "test.js",
              "page.js");

  private HtmlPage() {}

  static void write(Report report, Writer out) throws IOException {
    Overview overview = Overview.of(report);
    Map<String, Integer> ranks = new HashMap<>();
    overview.errors().stream()
        .flatMap(fault -> fault.places().stream())
        .forEach(place -> ranks.putIfAbsent(place.anchor(), ranks.size()));
    List<TestChecks> tests = TestChecks.all(report, overview.checks());
    List<Row> rows =
        tests.stream()
            .map(it -> new Row(it.place().anchor(), it.place().test(), it.standings()))
            .sorted(
                comparing((Row row) -> row.test().status())
                    .thenComparing(row -> ranks.getOrDefault(row.anchor(), ranks.size())))
            .toList();
    MustacheTemplates.render(
        TEMPLATE,
        Map.of(
            "overview",
            overview,
            "jobList",
            JobSummary.of(tests),
            "rows",
            rows,
            "style",
            STYLE,
            "script",
            SCRIPT),
        out);
  }

  private static String inline(String... resources) {
    return Stream.of(resources).map(MustacheTemplates::resource).collect(joining("\n"));
  }

  /** One test, as the template asks for it. */
  record Row(String anchor, Report.Test test, List<Standing> standings) {

    List<String> gaps() {
      return standings.stream().filter(it -> it.kind().isGap()).map(Standing::check).toList();
    }

    /** What the filter finds it by, beside its status. */
    String words() {
      return Stream.of(
              Stream.of(
                  test.className() + "#" + test.caseName(),
                  test.className() + "." + test.caseName()),
              test.findings().stream().map(Report.Finding::check),
              gaps().stream(),
              test.jobs().stream()
                  .flatMap(job -> job.operators().stream())
                  .flatMap(operator -> Stream.of(operator.label(), operator.name())))
          .flatMap(words -> words)
          .distinct()
          .collect(joining(" "));
    }

    String status() {
      return Words.id(test.status());
    }

    String duration() {
      return Overview.duration(test.millis());
    }

    /** One finding of each check, at its worst. */
    List<JobSummary.Tag> tags() {
      return test.findings().stream()
          .sorted(comparing(finding -> !finding.isError()))
          .map(it -> new JobSummary.Tag(it.check(), it.severity()))
          .distinct()
          .toList();
    }

    List<Fault> faults() {
      return test.findings().stream().map(finding -> new Fault(finding, List.of())).toList();
    }

    List<Fault> allowances() {
      return test.allowed().stream()
          .map(it ->
              new Report.Finding(
                  it.check(),
                  "allowed",
                  it.operator(),
                  it.count(),
                  it.message(),
                  it.location(),
                  it.rerun()))
          .map(finding -> new Fault(finding, List.of()))
          .toList();
    }

    /** The conditions, with those that came out alike on one line. */
    List<Outcomes> outcomes() {
      Map<Outcomes, List<String>> alike = new LinkedHashMap<>();
      for (Report.Condition it : test.conditions()) {
        String detail = it.reason() == null ? it.coverage() : it.reason();
        String words =
            it.status().replace('-', ' ')
                + (it.cause() == null ? "" : " (" + it.cause().replace('-', ' ') + ")")
                + (detail == null ? "" : ": " + detail);
        alike
            .computeIfAbsent(new Outcomes(it.status(), words, ""), _ -> new ArrayList<>())
            .add(it.name() + (it.part() == null ? "" : " (" + it.part() + ")"));
      }
      return alike.entrySet().stream()
          .map(it ->
              new Outcomes(it.getKey().status, it.getKey().words, String.join(", ", it.getValue())))
          .sorted(comparingInt(line -> OUTCOME_ORDER.indexOf(line.status)))
          .toList();
    }

    boolean hasTrace() {
      return test.problem() != null && !test.problem().trace().isBlank();
    }

    String place() {
      Report.Source source = test.source();
      return source == null ? test.className() : source.file() + ":" + source.line();
    }

    String jobsJson() {
      return ReportJson.of(test.jobs());
    }
  }

  /** Conditions that came out alike. */
  record Outcomes(String status, String words, String names) {}
}
