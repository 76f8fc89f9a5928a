package io.github.flinkverify.internal.check.upgrade;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Operator;
import java.util.ArrayList;
import java.util.List;

/** What keeps stored state from reaching the job that should restore it. */
public final class UpgradeFindings {

  private UpgradeFindings() {}

  /** Warns of stateful operators that have no uid. */
  public static List<Finding> missingUids(Observation run) {
    String message =
        "It holds state but has no uid, so a change anywhere in the graph can orphan that state.\n"
            + "Fix: call uid(\"...\") on it.";
    return run.evidence(Evidence.NoUid.class).stream()
        .map(it -> new Finding(Check.UPGRADE, Severity.WARNING, it.operator(), 1, message))
        .toList();
  }

  /** Finds operators whose uid differs between two runs that built the same graph. */
  public static List<Finding> shiftingUids(Observation first, Observation second) {
    List<Operator> before = first.operators();
    List<Operator> after = second.operators();
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; before.size() == after.size() && i < before.size(); i++) {
      String uid = before.get(i).uid();
      String next = after.get(i).uid();
      if (uid != null
          && after.stream().noneMatch(operator -> uid.equals(operator.uid()))
          && next != null) {
        String message =
            String.format(
                "Its uid was \"%s\" when the graph was built, and \"%s\" when it was built again, so no savepoint will ever match it.\nFix: make the uid a constant.",
                uid, next);
        findings.add(new Finding(Check.UPGRADE, Severity.ERROR, before.get(i).name(), 1, message));
      }
    }
    return findings;
  }

  /** Describes stored state that does not fit today's job. */
  public static Finding mismatch(Evidence.Mismatch mismatch, Severity severity) {
    String subject =
        mismatch.state() == null
            ? "Its stored state"
            : "Its stored state \"" + mismatch.state() + "\"";
    String message =
        subject
            + (mismatch.fatal()
                ? " no longer restores.\n"
                : " restores, but to other values than today's job builds.\n")
            + mismatch.detail()
            + "\nFix: "
            + mismatch.fix()
            + " If losing the old state is intended, run flink-verify:baseline again.";
    return new Finding(Check.UPGRADE, severity, mismatch.operator(), 1, message);
  }
}
