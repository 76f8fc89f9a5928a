package io.github.flinkverify.internal.accepted;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.github.flinkverify.internal.runner.Conclusion;
import io.github.flinkverify.internal.runner.TestRuns;
import io.github.flinkverify.internal.runner.Verifier;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Omission;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The errors that do not fail a project's build, since it has listed them in a file. */
public final class AcceptedFindings {

  private static final String ADOPT = "adopt.";
  private static final String ACCEPT = "accept";
  private static final String FILE = "accepted";

  private final AcceptedFile file;
  private final boolean accepting;
  private final Map<String, List<Entry>> byTest;

  private AcceptedFindings(AcceptedFile file, boolean accepting) {
    this.file = file;
    this.accepting = accepting;
    this.byTest = file.read().stream().collect(groupingBy(Entry::test));
  }

  /**
   * Reads the file that the settings name.
   *
   * @throws SetupException if a setting or the file is wrong
   */
  public static AcceptedFindings load(Properties settings) {
    for (String name : settings.stringPropertyNames()) {
      if (name.startsWith(Settings.PREFIX + ADOPT)
          && !name.endsWith(ADOPT + ACCEPT)
          && !name.endsWith(ADOPT + FILE)) {
        throw new SetupException(
            name
                + " is not a setting. Findings are accepted with "
                + Settings.PREFIX
                + ACCEPT
                + " and "
                + Settings.PREFIX
                + FILE
                + ".");
      }
    }
    String acceptName = nameIn(settings, ACCEPT);
    String accept = settings.getProperty(Settings.PREFIX + acceptName, "false").strip();
    if (!accept.matches("(?i)true|false")) {
      throw SetupException.refusing(acceptName, accept, "true or false");
    }
    boolean accepting = Boolean.parseBoolean(accept);
    String fileName = Settings.PREFIX + nameIn(settings, FILE);
    Path module = Path.of(settings.getProperty("basedir", ""));
    Path path = module.resolve(settings.getProperty(fileName, "flink-verify-accepted.txt"));
    if (settings.containsKey(fileName) && !accepting && !Files.exists(path)) {
      throw new SetupException(
          fileName
              + " names "
              + path
              + ", which does not exist. -D"
              + Settings.PREFIX
              + ACCEPT
              + " writes it.");
    }
    Path lock = module.resolve("target").resolve("flink-verify-accepted.lock");
    return new AcceptedFindings(new AcceptedFile(path, lock), accepting);
  }

  private static String nameIn(Properties settings, String name) {
    return settings.containsKey(Settings.PREFIX + name) ? name : ADOPT + name;
  }

  /**
   * Reaches the verdict on a test whose first run has ended, with its accepted errors as allowed.
   */
  public Conclusion conclude(
      TestCase test, Settings settings, FinishedRun observed, TestRuns runs) {
    return conclude(
        test,
        settings,
        observed,
        runs,
        covered -> Verifier.conclude(test, settings, observed, runs::run, covered));
  }

  /**
   * The same, for a caller with more to add.
   *
   * @param verify makes the checks, given what picks the accepted errors
   */
  public Conclusion conclude(
      TestCase test,
      Settings settings,
      FinishedRun observed,
      TestRuns runs,
      Function<Predicate<Finding>, Conclusion> verify) {
    Set<Finding> met = new LinkedHashSet<>();
    Conclusion conclusion =
        verify.apply(error -> {
          boolean covered = covers(test.id(), error);
          if (covered) {
            met.add(error);
          }
          return covered;
        });
    Verdict verdict = conclusion.verdict();
    met.retainAll(verdict.allowed());
    Throwable failure = conclusion.failure();
    List<String> notices = new ArrayList<>();
    if (failure != null && verdict.errors().isEmpty() && !met.isEmpty()) {
      // An accepted fault can break the assertions, which must still guard against other changes.
      FinishedRun unwatched =
          runs.run(unwatched(test.firstRun(settings), observed), test.timeout(settings));
      if (!unwatched.observation().applied(Omission.EVERY_CHECK).isEmpty()) {
        failure = unwatched.failure();
        notices.add(
            "An accepted finding fails it under observation, so its result is that of a run without.");
      }
    }
    if (failure == null && verdict.errors().isEmpty()) {
      notices.addAll(settle(test.id(), verdict, List.copyOf(met)));
    }
    return new Conclusion(verdict.withNotices(notices), failure);
  }

  private static RunRequest unwatched(RunRequest first, FinishedRun observed) {
    return new RunRequest(
        first.settings(),
        first.test(),
        first.parallelism(),
        first.parallelismChosen(),
        first.exactlyOnce(),
        Condition.PLAIN.with(Condition.Change.UNWATCHED),
        observed.observation());
  }

  /** Whether an error of a test is accepted. */
  boolean covers(String test, Finding error) {
    return accepting || entries(test).stream().anyMatch(entry -> entry.covers(error));
  }

  /**
   * Takes the verdict of a test that passed, and returns what to tell the user. When accepting, it
   * writes the test's findings in place of those it had; other tests keep theirs.
   *
   * @param met its accepted errors, without those that the test itself allows
   */
  List<String> settle(String test, Verdict verdict, List<Finding> met) {
    if (accepting) {
      file.update(entries -> renew(entries, test, verdict, met));
      return met.isEmpty()
          ? List.of()
          : List.of("Its findings are now accepted in " + file.path().getFileName() + ".");
    }
    return entries(test).stream()
        .filter(entry -> wasChecked(entry, verdict))
        .filter(entry -> met.stream().noneMatch(entry::covers))
        .filter(entry -> verdict.findings().stream().noneMatch(entry::covers))
        .map(entry ->
            "This is no longer found, and can go from "
                + file.path().getFileName()
                + ": "
                + entry.line())
        .toList();
  }

  private List<Entry> entries(String test) {
    return byTest.getOrDefault(Entry.escape(test), List.of());
  }

  private static List<Entry> renew(
      List<Entry> all, String test, Verdict verdict, List<Finding> met) {
    String name = Entry.escape(test);
    List<Entry> next = new ArrayList<>(all);
    next.removeIf(entry ->
        entry.test().equals(name)
            && wasChecked(entry, verdict)
            && met.stream().noneMatch(entry::fits));
    // The jobs of one test can have operators of one name, and the highest count covers them all.
    for (Finding error : met.stream().sorted(comparingLong(Finding::count).reversed()).toList()) {
      if (next.stream().noneMatch(entry -> entry.test().equals(name) && entry.covers(error))) {
        next.add(Entry.of(test, error));
      }
    }
    return next;
  }

  // A run at a lesser depth says nothing about the conditions that it left out.
  private static boolean wasChecked(Entry entry, Verdict verdict) {
    return verdict.conditions().stream()
        .anyMatch(outcome ->
            outcome.check().equals(entry.check()) && outcome.status() != Outcome.Status.NOT_RUN);
  }
}
