package io.github.flinkverify.datastream.internal.replay.copy;

import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has a copy prove itself, by emitting what the observed operator did for the same input. */
final class Fidelity {
  private static final long HOUR = 3_600_000;

  private Fidelity() {}

  /** Why copies of an operator cannot stand for it, or null if they can. */
  static @Nullable String doubt(Harness harness, Original original) {
    try (SingleCopy copy = new SingleCopy(harness, original, 0)) {
      List<Long> own = digests(copy);
      List<Long> observed = new ArrayList<>();
      for (OperatorLog.Entry entry : original.log().outputs()) {
        if (entry.isRecord()) {
          observed.add(UserValues.digest(entry.record().getValue()));
        }
      }
      // The observed job may have been cancelled before it had emitted everything.
      boolean ended =
          !original.log().isFull()
              && original.log().inputs().stream()
                  .anyMatch(it -> !it.isRecord() && it.watermark() == Long.MAX_VALUE)
              && original.log().outputs().stream()
                  .anyMatch(it -> !it.isRecord() && it.watermark() == Long.MAX_VALUE);
      boolean asMany = ended ? own.size() == observed.size() : own.size() >= observed.size();
      // When a timer on the clock fired is not in the log.
      boolean same =
          copy.usedClock()
              || (asMany && (includes(own, observed) || differsByItself(harness, original, own)));
      return same ? null : "its copy did not emit what it had";
    } catch (Exception | AssertionError | Work.Spent e) {
      return "its copy failed with " + Words.rootCause(e);
    }
  }

  /** Whether its records hold a random value or the time. */
  private static boolean differsByItself(Harness harness, Original original, List<Long> first)
      throws Exception {
    try (SingleCopy later = new SingleCopy(harness, original, HOUR)) {
      return original.has(Behaviour.Trait.SYSTEM_CLOCK) || !digests(later).equals(first);
    }
  }

  private static List<Long> digests(SingleCopy copy) throws Exception {
    return copy.takeAll().stream().map(SingleCopy.Emitted::digest).toList();
  }

  private static boolean includes(List<Long> all, List<Long> part) {
    Map<Long, Integer> counts = new HashMap<>();
    all.forEach(digest -> counts.merge(digest, 1, Integer::sum));
    return part.stream().allMatch(digest -> counts.merge(digest, -1, Integer::sum) >= 0);
  }
}
