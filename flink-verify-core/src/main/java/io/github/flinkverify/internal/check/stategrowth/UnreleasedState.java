package io.github.flinkverify.internal.check.stategrowth;

import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.production.StateForecasts;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Unreleased;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Words what an engine knows, from its own rules, to stay in state. */
final class UnreleasedState {
  private UnreleasedState() {}

  /**
   * The findings of the curves, with these in place of their warnings. A curve's error says more,
   * and stays.
   */
  static List<Finding> over(List<Finding> fromCurves, ObservedTest test) {
    List<Unreleased> known = test.observation().evidence(Unreleased.class);
    List<Finding> findings = new ArrayList<>(fromCurves);
    findings.removeIf(it ->
        it.severity() == Severity.WARNING
            && known.stream().anyMatch(state -> state.operator().equals(it.operator())));
    Set<String> settled = findings.stream().map(Finding::operator).collect(toSet());
    for (Unreleased state : known) {
      List<Evidence> own =
          test.observation().evidence(Evidence.class).stream()
              .filter(it -> it.operator().equals(state.operator()))
              .toList();
      boolean bounded =
          state.reason() == Unreleased.Reason.EVERY_KEY
              && (test.declaration().hasBoundedKeys(state.operator())
                  || StateForecasts.limitsKeys(own));
      if (!bounded && !settled.contains(state.operator())) {
        findings.add(StateForecasts.restate(finding(state), state.state(), own, true));
      }
    }
    return findings;
  }

  private static Finding finding(Unreleased state) {
    String what =
        switch (state.reason()) {
          case EVERY_RECORD -> "keeps every record, and no watermark can evict one.";
          case EVERY_KEY -> "keeps every key, and no watermark can evict one.";
          case RENEWED_TIMEOUT ->
              "grows with each record of a key, and each puts off its timeout. A key that stays active is never released.";
        };
    String message =
        "State \"%s\" %s\nAt the end of the test it holds %s.\nFix: %s"
            .formatted(
                state.state(),
                what,
                Words.count(state.entries(), "entry"),
                StateGrowth.remedy(state.remedy(), state.reason() == Unreleased.Reason.EVERY_KEY));
    Severity severity =
        state.reason() == Unreleased.Reason.EVERY_RECORD ? Severity.ERROR : Severity.WARNING;
    return new Finding(Check.STATE_GROWTH, severity, state.operator(), state.entries(), message);
  }
}
