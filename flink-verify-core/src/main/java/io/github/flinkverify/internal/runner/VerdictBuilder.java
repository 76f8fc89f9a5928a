package io.github.flinkverify.internal.runner;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a test's findings and outcomes, and applies its allowances and the checks' levels. */
final class VerdictBuilder {

  private final TestCase test;
  private final Settings settings;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Finding> allowed = new ArrayList<>();
  private final Set<Allow> used = new HashSet<>();
  private final Set<Omission> omissions = new LinkedHashSet<>();
  private final Set<Check> made = EnumSet.noneOf(Check.class);
  private final Set<Check> faulted = EnumSet.noneOf(Check.class);
  private final Set<String> notices = new LinkedHashSet<>();
  private final Map<String, String> repeatWith = new LinkedHashMap<>();
  private Predicate<Finding> accepted = finding -> false;

  VerdictBuilder(TestCase test, Settings settings) {
    this.test = test;
    this.settings = settings;
    repeatWith("depth", Words.id(settings.depth()));
  }

  /** Whether a check, or a part of it, is turned on and not known to be out of reach. */
  boolean canTry(Check check, @Nullable String part) {
    return settings.level(check) != Settings.Level.OFF
        && omissions.stream()
            .noneMatch(
                omission -> omission.check() == check && (omission.part() == null || omission.part().equals(part)));
  }

  /** Lists some errors as allowed. They still count as faults, and so as a failure's cause. */
  void accept(Predicate<Finding> errors) {
    accepted = errors;
  }

  void made(Check check) {
    made.add(check);
  }

  void skip(Omission omission) {
    if (canTry(omission.check(), omission.part())) {
      omissions.add(omission);
    }
  }

  /** Lists as not run the checks that have been neither made nor listed. */
  void skip(String reason, Check... checks) {
    Stream.of(checks)
        .filter(check -> !made.contains(check))
        .forEach(check -> skip(new Omission(check, reason)));
  }

  void note(String notice) {
    notices.add(notice);
  }

  void repeatWith(String setting, String value) {
    repeatWith.put(Settings.PREFIX + setting, value);
  }

  void add(Finding found) {
    Settings.Level level = settings.level(found.check());
    if (level == Settings.Level.OFF) {
      return;
    }
    Finding finding = found;
    for (Allow allowance : test.allowances()) {
      if (allowance.check() == found.check()
          && (allowance.operator().isEmpty() || allowance.operator().equals(found.operator()))) {
        used.add(allowance);
        if (found.count() <= allowance.upTo()) {
          allowed.add(found.and("Allowed: " + allowance.reason()));
          return;
        }
        finding =
            found.and(
                "The test allows only "
                    + Words.number(allowance.upTo())
                    + ": "
                    + allowance.reason());
      }
    }
    if (finding.severity() == Severity.ERROR) {
      faulted.add(finding.check());
    }
    Finding graded = level == Settings.Level.WARNING ? finding.as(Severity.WARNING) : finding;
    List<Finding> list =
        graded.severity() == Severity.ERROR && accepted.test(graded) ? allowed : findings;
    if (!list.contains(graded)) {
      list.add(graded);
    }
  }

  /** Whether a check has found a fault that the test does not allow, at whatever level. */
  boolean faulted(Check check) {
    return faulted.contains(check);
  }

  boolean hasErrors() {
    return findings.stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
  }

  Verdict close(FinishedRun observed) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Check check : Check.values()) {
      boolean ran = faulted(check) || (made.contains(check) && canTry(check, null));
      if (settings.level(check) == Settings.Level.OFF) {
        outcomes.add(new Outcome(check, null, Outcome.Status.NOT_RUN, "it is turned off"));
      }
      omissions.stream()
          .filter(omission -> omission.check() == check && (omission.part() != null || !ran))
          .forEach(
              omission ->
                  outcomes.add(
                      new Outcome(check, omission.part(), Outcome.Status.NOT_RUN, omission.reason())));
      if (ran) {
        outcomes.add(
            new Outcome(
                check, null, faulted(check) ? Outcome.Status.FAILED : Outcome.Status.PASSED, null));
        if (observed.passed()) {
          reportUnused(check);
        }
      }
    }
    findings.sort(comparing(Finding::severity));
    return new Verdict(
        List.copyOf(findings),
        List.copyOf(allowed),
        List.copyOf(outcomes),
        List.copyOf(notices),
        observed.observation().jobs(),
        repeatWith);
  }

  private void reportUnused(Check check) {
    for (Allow allowance : test.allowances()) {
      if (allowance.check() == check && !used.contains(allowance)) {
        String operator = allowance.operator().isEmpty() ? null : allowance.operator();
        String message =
            "The allowance \""
                + allowance.reason()
                + "\" matches no finding, and is no longer needed.\nFix: remove it.";
        findings.add(new Finding(check, Severity.WARNING, operator, 0, message));
      }
    }
  }
}
