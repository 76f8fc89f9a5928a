package io.github.flinkverify.verify;

import io.github.flinkverify.Check;
import io.github.flinkverify.check.Upgrade;
import io.github.flinkverify.engine.Condition;
import io.github.flinkverify.engine.Depth;
import io.github.flinkverify.finding.Finding;
import io.github.flinkverify.observation.Gap;
import io.github.flinkverify.observation.Words;
import java.util.List;
import java.util.Optional;

/** Puts a passing test through crashes, rescaling and the other state backend. */
final class Production {

  // Uneven shares, so that the crashes do not all fall on the boundary of a batch or window.
  private static final List<Condition.Crash> CRASHES =
      List.of(
          new Condition.Crash(0.3675, Condition.Rescale.SAME),
          new Condition.Crash(0.5325, Condition.Rescale.HIGHER),
          new Condition.Crash(0.7025, Condition.Rescale.LOWER));
  private static final String ON_OTHER_BACKEND =
      "when its state moves between the heap and RocksDB";

  private final Lab lab;
  private final Ledger ledger;

  Production(Lab lab, Ledger ledger) {
    this.lab = lab;
    this.ledger = ledger;
  }

  /** Takes all conditions in one run. Only a failure needs them one at a time. */
  void run() {
    List<Condition.Crash> crashes =
        CRASHES.stream()
            .filter(crash -> ledger.canTry(Check.RECOVERY, crash.rescale().phrase()))
            .toList();
    boolean backend = ledger.canTry(Check.STATE_BACKEND, null);
    if (crashes.isEmpty() && !backend) {
      return;
    }
    Condition all =
        (backend ? Condition.PLAIN.onOtherStateBackend() : Condition.PLAIN).withCrashes(crashes);
    Attempt attempt = lab.run(all);
    if (attempt.observation().jobs().isEmpty() || (!attempt.passed() && !lab.plain().passed())) {
      ledger.skip(Lab.CANNOT_RUN_TWICE, Check.RECOVERY, Check.STATE_BACKEND);
      if (lab.settings().depth() == Depth.THOROUGH) {
        ledger.skip(Lab.CANNOT_RUN_TWICE, Check.ORDERING);
      }
      return;
    }
    Upgrade.shiftingUids(lab.observed(), attempt.observation()).forEach(ledger::add);
    if (attempt.passed()) {
      passed(all, attempt);
    } else {
      findCause(all);
    }
  }

  private void findCause(Condition all) {
    boolean found =
        all.otherStateBackend()
            && breaks(Check.STATE_BACKEND, Condition.PLAIN.onOtherStateBackend(), ON_OTHER_BACKEND);
    for (Condition.Crash crash : all.crashes()) {
      if (!ledger.faulted(Check.SERIALIZATION)
          && breaks(
              Check.RECOVERY,
              Condition.PLAIN.withCrashes(List.of(crash)),
              Blame.crash(crash, lab.input()))) {
        return;
      }
    }
    if (!found && !all.crashes().isEmpty()) {
      String several = "after " + Words.count(all.crashes().size(), "restore") + " in a row";
      if (!breaks(Check.RECOVERY, Condition.PLAIN.withCrashes(all.crashes()), several)
          && all.otherStateBackend()) {
        breaks(Check.RECOVERY, all, several + ", " + ON_OTHER_BACKEND);
      }
    }
  }

  private boolean breaks(Check check, Condition condition, String circumstance) {
    Attempt attempt = lab.run(condition);
    if (attempt.passed()) {
      passed(condition, attempt);
      return false;
    }
    Optional<Attempt> again = lab.confirm(condition);
    if (again.isEmpty()) {
      ledger.skip(new Gap(check, lab.doubt()));
      return false;
    }
    // An engine that could not apply the condition faithfully says so, and then it proves nothing.
    List<Gap> gaps =
        again.get().observation().gaps().stream()
            .filter(gap -> gap.check() == check && !lab.observed().gaps().contains(gap))
            .toList();
    if (!gaps.isEmpty()) {
      gaps.forEach(ledger::skip);
      return false;
    }
    Finding finding =
        Blame.of(
            check,
            "The test passes as it is, and fails " + circumstance + ".",
            lab.plain(),
            again.get());
    ledger.add(finding);
    if (finding.check() == check) {
      ledger.made(check);
    }
    return true;
  }

  private void passed(Condition condition, Attempt attempt) {
    attempt.observation().gaps().stream()
        .filter(gap -> gap.check() == Check.RECOVERY || gap.check() == Check.STATE_BACKEND)
        .forEach(ledger::skip);
    if (condition.otherStateBackend()) {
      ledger.made(Check.STATE_BACKEND);
    }
    if (condition.crashes().stream()
        .anyMatch(crash -> ledger.canTry(Check.RECOVERY, crash.rescale().phrase()))) {
      ledger.made(Check.RECOVERY);
    }
  }
}
