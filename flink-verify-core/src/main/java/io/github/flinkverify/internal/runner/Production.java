package io.github.flinkverify.internal.runner;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.Upgrade;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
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

  private final Reruns reruns;
  private final VerdictBuilder verdict;

  Production(Reruns reruns, VerdictBuilder verdict) {
    this.reruns = reruns;
    this.verdict = verdict;
  }

  /** Takes all conditions in one run. Only a failure needs them one at a time. */
  void run() {
    List<Condition.Crash> crashes =
        CRASHES.stream()
            .filter(crash -> verdict.canTry(Check.RECOVERY, crash.rescale().phrase()))
            .toList();
    boolean backend = verdict.canTry(Check.STATE_BACKEND, null);
    if (crashes.isEmpty() && !backend) {
      return;
    }
    Condition all =
        (backend ? Condition.PLAIN.onOtherStateBackend() : Condition.PLAIN).withCrashes(crashes);
    FinishedRun attempt = reruns.run(all);
    if (attempt.observation().jobs().isEmpty() || (!attempt.passed() && !reruns.plain().passed())) {
      verdict.skip(Reruns.CANNOT_RUN_TWICE, Check.RECOVERY, Check.STATE_BACKEND);
      if (reruns.settings().depth() == Depth.THOROUGH) {
        verdict.skip(Reruns.CANNOT_RUN_TWICE, Check.ORDERING);
      }
      return;
    }
    Upgrade.shiftingUids(reruns.observed(), attempt.observation()).forEach(verdict::add);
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
      if (!verdict.faulted(Check.SERIALIZATION)
          && breaks(
              Check.RECOVERY,
              Condition.PLAIN.withCrashes(List.of(crash)),
              Blame.crash(crash, reruns.input()))) {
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
    FinishedRun attempt = reruns.run(condition);
    if (attempt.passed()) {
      passed(condition, attempt);
      return false;
    }
    Optional<FinishedRun> again = reruns.confirm(condition);
    if (again.isEmpty()) {
      verdict.skip(new Omission(check, reruns.doubt()));
      return false;
    }
    // An engine that could not apply the condition faithfully says so, and then it proves nothing.
    List<Omission> omissions =
        again.get().observation().omissions().stream()
            .filter(omission -> omission.check() == check && !reruns.observed().omissions().contains(omission))
            .toList();
    if (!omissions.isEmpty()) {
      omissions.forEach(verdict::skip);
      return false;
    }
    Finding finding =
        Blame.of(
            check,
            "The test passes as it is, and fails " + circumstance + ".",
            reruns.plain(),
            again.get());
    verdict.add(finding);
    if (finding.check() == check) {
      verdict.made(check);
    }
    return true;
  }

  private void passed(Condition condition, FinishedRun attempt) {
    attempt.observation().omissions().stream()
        .filter(omission -> omission.check() == Check.RECOVERY || omission.check() == Check.STATE_BACKEND)
        .forEach(verdict::skip);
    if (condition.otherStateBackend()) {
      verdict.made(Check.STATE_BACKEND);
    }
    if (condition.crashes().stream()
        .anyMatch(crash -> verdict.canTry(Check.RECOVERY, crash.rescale().phrase()))) {
      verdict.made(Check.RECOVERY);
    }
  }
}
