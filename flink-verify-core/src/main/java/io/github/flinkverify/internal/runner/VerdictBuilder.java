package io.github.flinkverify.internal.runner;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.internal.code.JobCode;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Labels;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers the results of a test's checks, and applies its allowances and the checks' levels. */
final class VerdictBuilder {
  // These judge one operator's own code. The others blame an operator for what the whole job does.
  private static final Set<String> OWN_CODE =
      Stream.of(
              Check.STATE_GROWTH,
              Check.RESOURCE_LEAK,
              Check.TIME_ZONE,
              Check.BAD_RECORD,
              Check.CONFIGURATION)
          .map(Check::id)
          .collect(Collectors.toSet());

  private final TestCase test;
  private final JobCode code;
  private final Settings settings;
  private final Predicate<Finding> accepted;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Finding> allowed = new ArrayList<>();
  private final Set<Allow> used = new HashSet<>();
  private final Map<String, Result> results = new LinkedHashMap<>();
  private final Set<String> faulted = new LinkedHashSet<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private final Map<String, String> repeatWith = new LinkedHashMap<>();

  /** A verdict that lists the {@code accepted} errors as allowed. They still count as faults. */
  VerdictBuilder(TestCase test, Settings settings, JobCode code, Predicate<Finding> accepted) {
    this.code = code;
    this.test = test;
    this.settings = settings;
    this.accepted = accepted;
    test.allowances()
        .forEach(allowance ->
            Checkers.requireKnown(checkOf(allowance), "@Allow's \"" + checkOf(allowance) + "\""));
    repeatWith("depth", Words.id(settings.depth()));
  }

  void note(String notice) {
    notices.add(notice);
  }

  void repeatWith(String setting, String value) {
    repeatWith.put(Settings.PREFIX + setting, value);
  }

  /** Takes back the pass of a check that turns out to have missed a part. */
  void miss(Omission part) {
    if (settings.level(part.check()) != Settings.Level.OFF) {
      results.computeIfPresent(part.check(), (check, result) -> result.lacking(part));
    }
  }

  /** Takes a check's result. One that found another check's fault has not passed. */
  void add(String check, Result result) {
    result.findings().forEach(this::add);
    boolean stoppedShort =
        result.findings().stream()
            .anyMatch(it -> it.severity() == Severity.ERROR && !it.check().equals(check));
    results.put(
        check,
        stoppedShort
            ? Result.notRun(
                new Omission(
                    check,
                    null,
                    Omission.Cause.INCONCLUSIVE,
                    "another check's fault fails the test under it"))
            : result);
  }

  void add(Finding found) {
    Settings.Level level = settings.level(found.check());
    if (level == Settings.Level.OFF) {
      return;
    }
    Finding finding = found.at(code.location(found.operator()));
    for (Allow allowance : test.allowances()) {
      if (checkOf(allowance).equals(found.check())
          && (allowance.operator().isEmpty()
              || Labels.means(allowance.operator(), found.operator()))) {
        used.add(allowance);
        if (found.count() <= allowance.upTo()) {
          allowed.add(finding.and("Allowed: " + allowance.reason()));
          return;
        }
        finding =
            finding.and(
                "The test allows only "
                    + Words.number(allowance.upTo())
                    + ": "
                    + allowance.reason());
      }
    }
    if (concernsOnlyTheTest(finding)) {
      return;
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

  private boolean concernsOnlyTheTest(Finding finding) {
    return code.isFixture(finding.operator())
        && (OWN_CODE.contains(finding.check())
            || (finding.check().equals(Check.UPGRADE.id())
                && finding.severity() == Severity.WARNING));
  }

  /** Whether a check has found a fault that the test does not allow, at whatever level. */
  boolean faulted(String check) {
    return faulted.contains(check);
  }

  boolean hasErrors() {
    return findings.stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
  }

  Verdict close(FinishedRun observed) {
    List<Outcome> outcomes = new ArrayList<>();
    boolean wouldPass = observed.passed() && !hasErrors();
    for (Checker checker : Checkers.all()) {
      List<Outcome> own = outcomes(checker.id());
      outcomes.addAll(own);
      boolean ran = own.stream().anyMatch(outcome -> outcome.status() != Outcome.Status.NOT_RUN);
      if (ran && observed.passed()) {
        reportUnused(checker.id());
      } else if (!ran
          && wouldPass
          && !settings.storeBaselines()
          && settings.requiredChecks().contains(checker.id())) {
        reportRequired(checker.id(), own);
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

  private List<Outcome> outcomes(String check) {
    Result result = results.get(check);
    String coverage = result == null ? null : result.coverage();
    boolean ran = faulted(check) || coverage != null;
    List<Outcome> outcomes = new ArrayList<>();
    for (Omission omission : result == null ? List.<Omission>of() : result.omissions()) {
      if (omission.part() != null || !ran) {
        outcomes.add(Outcome.notRun(check, omission));
      }
    }
    if (faulted(check)) {
      outcomes.add(Outcome.failed(check));
    } else if (coverage != null) {
      outcomes.add(Outcome.passed(check, coverage));
    }
    return outcomes;
  }

  private void reportRequired(String check, List<Outcome> outcomes) {
    String reason =
        outcomes.isEmpty()
            ? Words.id(settings.depth()) + " depth leaves it out"
            : outcomes.get(0).reason();
    String message =
        "This check is required, and did not run: "
            + reason
            + ".\nFix: remove that cause, or mark the test @Allow, or take the check out of "
            + Settings.PREFIX
            + "requiredChecks.";
    Finding finding = new Finding(check, Severity.ERROR, null, 1, message);
    test.allowances().stream()
        .filter(allowance -> checkOf(allowance).equals(check))
        .findFirst()
        .ifPresentOrElse(
            allowance -> allowed.add(finding.and("Allowed: " + allowance.reason())),
            () -> findings.add(finding));
  }

  private void reportUnused(String check) {
    for (Allow allowance : test.allowances()) {
      if (checkOf(allowance).equals(check) && !used.contains(allowance)) {
        String operator = allowance.operator().isEmpty() ? null : allowance.operator();
        String message =
            "The allowance \""
                + allowance.reason()
                + "\" matches no finding, and is no longer needed.\nFix: remove it.";
        findings.add(new Finding(check, Severity.WARNING, operator, 0, message));
      }
    }
  }

  private static String checkOf(Allow allowance) {
    return allowance.check().length == 0 ? allowance.customCheck() : allowance.check()[0].id();
  }
}
