package io.github.flinkverify.adopt.internal.accepted;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The errors that do not fail a project's build, since it had them when it adopted the checks. */
public final class AcceptedFindings {

  private static final String GROUP = Settings.PREFIX + "adopt.";
  private static final String ACCEPT = GROUP + "accept";
  private static final String FILE = GROUP + "accepted";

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
      if (name.startsWith(GROUP) && !name.equals(ACCEPT) && !name.equals(FILE)) {
        throw new SetupException(
            name + " is not a setting. Adoption has " + ACCEPT + " and " + FILE + ".");
      }
    }
    String accept = settings.getProperty(ACCEPT, "false").strip();
    if (!accept.matches("(?i)true|false")) {
      throw SetupException.refusing("adopt.accept", accept, "true or false");
    }
    boolean accepting = Boolean.parseBoolean(accept);
    Path module = Path.of(settings.getProperty("basedir", ""));
    Path path = module.resolve(settings.getProperty(FILE, "flink-verify-accepted.txt"));
    if (settings.containsKey(FILE) && !accepting && !Files.exists(path)) {
      throw new SetupException(
          FILE + " names " + path + ", which does not exist. -D" + ACCEPT + " writes it.");
    }
    Path lock = module.resolve("target").resolve("flink-verify-accepted.lock");
    return new AcceptedFindings(new AcceptedFile(path, lock), accepting);
  }

  /** Whether an error of a test is accepted. */
  public boolean covers(String test, Finding error) {
    return accepting || entries(test).stream().anyMatch(entry -> entry.covers(error));
  }

  /**
   * Takes the verdict of a test that passed, and returns what to tell the user. When accepting, it
   * writes the test's findings in place of those it had; other tests keep theirs.
   */
  public List<String> settle(String test, Verdict verdict) {
    if (accepting) {
      file.update(entries -> renew(entries, test, verdict));
      return verdict.allowed().isEmpty()
          ? List.of()
          : List.of("Its findings are now accepted in " + file.path().getFileName() + ".");
    }
    return entries(test).stream()
        .filter(entry -> wasChecked(entry, verdict))
        .filter(entry -> verdict.allowed().stream().noneMatch(entry::covers))
        .filter(entry -> verdict.findings().stream().noneMatch(entry::covers))
        .map(
            entry ->
                "This is no longer found, and can go from "
                    + file.path().getFileName()
                    + ": "
                    + entry.line())
        .toList();
  }

  private List<Entry> entries(String test) {
    return byTest.getOrDefault(Entry.escape(test), List.of());
  }

  private static List<Entry> renew(List<Entry> all, String test, Verdict verdict) {
    String name = Entry.escape(test);
    List<Entry> next = new ArrayList<>(all);
    next.removeIf(
        entry ->
            entry.test().equals(name)
                && wasChecked(entry, verdict)
                && verdict.allowed().stream().noneMatch(entry::fits));
    // The jobs of one test can have operators of one name, and the highest count covers them all.
    for (Finding error :
        verdict.allowed().stream().sorted(comparingLong(Finding::count).reversed()).toList()) {
      if (next.stream().noneMatch(entry -> entry.test().equals(name) && entry.covers(error))) {
        next.add(Entry.of(test, error));
      }
    }
    return next;
  }

  // A run at a lesser depth says nothing about the conditions that it left out.
  private static boolean wasChecked(Entry entry, Verdict verdict) {
    return verdict.conditions().stream()
        .anyMatch(
            outcome ->
                outcome.check().equals(entry.check())
                    && outcome.status() != Outcome.Status.NOT_RUN);
  }
}
