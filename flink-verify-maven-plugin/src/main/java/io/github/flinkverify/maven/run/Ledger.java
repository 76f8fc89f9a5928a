package io.github.flinkverify.maven.run;

import io.github.flinkverify.finding.TestResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The results of a run so far. The console hears of them a class at a time. */
final class Ledger {

  private final Console console;
  private final List<TestResult> results = new ArrayList<>();
  private final Set<String> problems = new LinkedHashSet<>();
  private final Map<String, List<TestResult>> untold = new LinkedHashMap<>();

  Ledger(Console console) {
    this.console = console;
  }

  void add(TestResult result) {
    results.add(result);
    untold.computeIfAbsent(result.className(), name -> new ArrayList<>()).add(result);
  }

  /** Notes what fails the run outside any test. */
  void problem(String problem) {
    problems.add(problem);
  }

  void classFinished(String className) {
    List<TestResult> tests = untold.remove(className);
    if (tests != null) {
      console.finished(className, tests);
    }
  }

  void allFinished() {
    List.copyOf(untold.keySet()).forEach(this::classFinished);
  }

  List<TestResult> results() {
    return results;
  }

  List<String> problems() {
    return List.copyOf(problems);
  }
}
