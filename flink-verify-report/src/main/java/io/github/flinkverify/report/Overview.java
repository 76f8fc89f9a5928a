package io.github.flinkverify.report;

import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;

/** The verdict, the checks and the faults, which the page and the step summary both open on. */
record Overview(
    Report report, Totals totals, CheckTable checks, List<Fault> errors, List<Fault> warnings) {

  static Overview of(Report report) {
    List<Fault> faults = Fault.worstFirst(report);
    return new Overview(
        report,
        report.totals(),
        CheckTable.of(report),
        faults.stream().filter(fault -> fault.finding().isError()).toList(),
        faults.stream().filter(fault -> !fault.finding().isError()).toList());
  }

  static String duration(long millis) {
    if (millis < 1_000) {
      return millis + " ms";
    }
    return millis < 60_000
        ? millis / 1_000 + "." + millis % 1_000 / 100 + " s"
        : millis / 60_000 + " min " + millis % 60_000 / 1_000 + " s";
  }

  int failed() {
    return totals.failures() + totals.errors();
  }

  int passed() {
    return totals.tests() - failed() - totals.skipped();
  }

  String status() {
    if (totals.failed()) {
      return "failed";
    }
    return passed() > 0 ? "passed" : "skipped";
  }

  String headline() {
    if (!report.problems().isEmpty()) {
      return "The run failed";
    }
    if (failed() > 0) {
      return Words.number(failed()) + " of " + Words.count(totals.tests(), "test") + " failed";
    }
    return passed() > 0 ? Words.count(passed(), "test") + " passed" : "No test ran";
  }

  String errorCount() {
    return FaultGroup.count(errors);
  }

  String warningCount() {
    return FaultGroup.count(warnings);
  }

  List<FaultGroup> errorGroups() {
    return FaultGroup.of(errors);
  }

  List<FaultGroup> warningGroups() {
    return FaultGroup.of(warnings);
  }

  List<String> problems() {
    return report.problems().stream().map(Fault::brief).toList();
  }

  List<String> facts() {
    List<String> facts = new ArrayList<>();
    facts.add("depth " + report.depth());
    facts.add("seed " + report.seed());
    Shard shard = report.shard();
    if (shard != null) {
      facts.add("shard " + shard.index() + "/" + shard.count());
    }
    facts.add(duration(report.millis()));
    facts.add(report.started().replaceFirst("T(\\d+:\\d+).*Z", " $1 UTC"));
    return facts;
  }
}
