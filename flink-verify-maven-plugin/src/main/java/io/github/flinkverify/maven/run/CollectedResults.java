package io.github.flinkverify.maven.run;

import io.github.flinkverify.internal.verdict.TestResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The results of a run so far. The console hears of them a class at a time. */
final class CollectedResults {

  private final Console console;
  private final Map<String, TestResult> results = new LinkedHashMap<>();
  private final Set<String> problems = new LinkedHashSet<>();
  private final Map<String, List<TestResult>> untold = new LinkedHashMap<>();

  CollectedResults(Console console) {
    this.console = console;
  }

  /** Adds a test's result, unless it has one. A test that is run again repeats its invocations. */
  void add(String id, TestResult result) {
    if (results.putIfAbsent(id, result) == null) {
      untold.computeIfAbsent(result.className(), name -> new ArrayList<>()).add(result);
    }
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

  /** The results by class, whichever ended first. */
  List<TestResult> results() {
    return results.values().stream().sorted(Comparator.comparing(TestResult::className)).toList();
  }

  int count() {
    return results.size();
  }

  List<String> problems() {
    return List.copyOf(problems);
  }
}
